package dev.suvanto.actors.transaction;

import java.util.List;

/** What a coordinator's desk answers. */
sealed interface Word {
  Word DONE = new Done();
  Word PENDING = new Pending();

  record Done() implements Word {}

  record Registered(ProducerEpoch producer) implements Word {}

  /** The participant will be told the outcome. */
  record Pending() implements Word {}

  /** Nobody will tell the participant any more than this. */
  record Over(boolean commit, int coordinatorEpoch) implements Word {}

  record Listed(List<TransactionStatus> transactions) implements Word {}
}
