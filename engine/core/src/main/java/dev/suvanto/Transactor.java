package dev.suvanto;

import java.util.concurrent.CompletionStage;

/**
 * The holder of a transactional id. Making one fences every earlier holder of the id, in this
 * process or another: whatever those had open is aborted, and they can commit nothing more.
 *
 * <p>Thread-safe, and no call blocks. Its transactions take effect one at a time, in the order in
 * which they were begun. A later one can be filled while an earlier one is still open, and does not
 * share its fate.
 */
public interface Transactor {
  String id();

  /**
   * Completes when the earlier holders are fenced and their last transaction is committed or
   * aborted everywhere. Wait for it before reading what they left; transactions need not.
   */
  CompletionStage<Void> ready();

  /** Begins a transaction, which holds up the later ones until it ends or times out. */
  Transaction begin();

  /**
   * Begins a transaction, fills it on the calling thread, and commits it. If {@code work} throws,
   * the transaction is aborted, and the stage fails with what was thrown.
   */
  CompletionStage<Void> transact(Handler<Transaction> work);

  /** Aborts the transactions that are open, and completes when those being committed have ended. */
  CompletionStage<Void> close();
}
