package dev.suvanto.actors.transaction;

import dev.suvanto.actors.fault.Fault;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;

/**
 * The way to any transaction's coordinator. Thread-safe, and no call blocks. Stages complete on one
 * of the engine's threads. Every call is safe to repeat, and is repeated through a failover for up
 * to {@code suvanto.transactions.request-timeout}.
 *
 * <p>A stage fails with a {@link Fault}: {@code FENCED} if another producer has taken the id,
 * {@code CONFLICT} if the transaction was aborted or must be, {@code NOT_FOUND} if the id has
 * expired, {@code INVALID} if the call does not fit the transaction's state. Only after {@code
 * OUTCOME_UNKNOWN} may a commit have taken effect.
 */
public interface Transactions {
  /** The bits of a producer id from this one up are left to say whose it is. */
  int OWNER_SHIFT = 44;

  /**
   * Gives a producer a new producer id, at epoch 0. It completes once the id's last transaction is
   * committed or aborted everywhere, and whoever ran it is fenced.
   *
   * @param previousId the caller's last producer id, if it only wants a fresh start. It is then
   *     fenced if the id has a successor. Without one, the caller is the successor.
   * @param ownerMark is added to the new id; see {@link #OWNER_SHIFT}
   */
  CompletionStage<ProducerEpoch> register(
      String id, Terms terms, OptionalLong previousId, long ownerMark);

  /** For a producer whose id says nothing of its owner. */
  default CompletionStage<ProducerEpoch> register(String id, Terms terms, OptionalLong previousId) {
    return register(id, terms, previousId, 0);
  }

  /** Lets a producer write to partitions and stage positions in groups, and opens a transaction. */
  CompletionStage<Void> enlist(String id, ProducerEpoch producer, Participants participants);

  /**
   * Ends a Kafka producer's transaction, on all that it enlisted. The stage completes when readers
   * can see the outcome, or, if a participant is out of reach, when the outcome is merely certain.
   */
  CompletionStage<Void> end(String id, ProducerEpoch producer, boolean commit);

  /**
   * Likewise for a native producer, whose next transaction has the {@linkplain ProducerEpoch#next
   * next} epoch.
   *
   * @param insists whether to ask for as long as it takes to learn the outcome
   */
  CompletionStage<Void> end(
      String id, ProducerEpoch producer, boolean commit, Work work, boolean insists);

  /** Says that a native producer has no transaction open and will begin no other. */
  CompletionStage<Void> release(String id, ProducerEpoch producer);

  /** Aborts an id's open transaction, as its time-out would. {@code NOT_FOUND} if it has none. */
  CompletionStage<Void> abort(String id);

  /** The unfinished transactions, by id. */
  CompletionStage<List<TransactionStatus>> list();
}
