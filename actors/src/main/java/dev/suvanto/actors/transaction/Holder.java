package dev.suvanto.actors.transaction;

import dev.suvanto.actors.catalog.NodeSession;
import java.util.Optional;

/**
 * All that is stored of one transactional id: the producer that holds it, and its last decision.
 *
 * @param producer the stamp of its open or next transaction
 * @param formerId the producer id that it had before it registered again, or else its present one
 * @param home the run of the node that registered it
 * @param retired whether the coordinator has aborted for it, so that it has to register again
 * @param enlisted wherever it may have a transaction open
 * @param committed how it ended its last transaction, while that can be told from the next
 * @param changedMs by the engine's clock
 */
record Holder(
    String id,
    ProducerEpoch producer,
    long formerId,
    Terms terms,
    NodeSession home,
    boolean retired,
    Participants enlisted,
    Optional<Boolean> committed,
    Optional<Ending> ending,
    long changedMs) {

  /** Whether a transaction with this stamp may still be committed. */
  boolean isCurrent(ProducerEpoch transaction) {
    return !retired && producer.equals(transaction);
  }

  /** Whether its last transaction had this stamp and this outcome. */
  boolean hasEnded(ProducerEpoch transaction, boolean commit) {
    return committed.equals(Optional.of(commit))
        && producer.equals(terms.isNative() ? transaction.next() : transaction);
  }

  /** The abort of whatever it may have open. */
  Optional<Ending> eviction() {
    return enlisted.isEmpty()
        ? Optional.empty()
        : Optional.of(new Ending(producer.retired(), false, enlisted, true));
  }

  /** Nothing follows a decision until that is complete, so the last one is forgotten here. */
  Holder enlisting(Participants more, long nowMs) {
    var known = terms.isNative() ? committed : Optional.<Boolean>empty();
    return with(producer, retired, enlisted.and(more), known, Optional.empty(), nowMs);
  }

  Holder ending(boolean commit, Participants participants, boolean forced, long nowMs) {
    var decision = Optional.of(new Ending(producer, commit, participants, forced));
    return terms.isNative()
        ? with(producer.next(), retired, enlisted, Optional.of(commit), decision, nowMs)
        : with(producer, retired, Participants.NONE, Optional.of(commit), decision, nowMs);
  }

  Holder completed() {
    return with(producer, retired, enlisted, committed, Optional.empty(), changedMs);
  }

  Holder evicted(long nowMs) {
    return with(producer, true, Participants.NONE, committed, eviction(), nowMs);
  }

  Holder released(long nowMs) {
    return with(producer, true, Participants.NONE, committed, Optional.empty(), nowMs);
  }

  private Holder with(
      ProducerEpoch stamp,
      boolean isRetired,
      Participants where,
      Optional<Boolean> last,
      Optional<Ending> decision,
      long nowMs) {
    return new Holder(id, stamp, formerId, terms, home, isRetired, where, last, decision, nowMs);
  }
}
