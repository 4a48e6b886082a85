package dev.suvanto.actors.transaction;

/**
 * A decision that its participants may not have heard yet.
 *
 * @param producer what the markers carry
 * @param forced whether the decision, and then the markers, must be on disk
 */
record Ending(ProducerEpoch producer, boolean commit, Participants participants, boolean forced) {
  /** Whether it ends the transaction with this stamp. */
  boolean covers(ProducerEpoch transaction) {
    return producer.equals(transaction) || producer.equals(transaction.retired());
  }
}
