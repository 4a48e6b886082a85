package dev.suvanto.actors.group;

import java.util.concurrent.CompletionStage;

/** What a group's coordinator asks of the transactions' coordinator. */
public interface OpenTransactions {
  /**
   * Whether this producer has a transaction, in this epoch, that will still be {@linkplain
   * Groups#settle settled} in this group. On a false answer its staged positions are dropped, so
   * one in doubt must fail instead.
   */
  CompletionStage<Boolean> isOpen(Transactor transactor, String group);
}
