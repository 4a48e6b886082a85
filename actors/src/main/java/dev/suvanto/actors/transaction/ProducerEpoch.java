package dev.suvanto.actors.transaction;

/**
 * What a transaction's batches are stamped with. A producer id belongs to one registration of one
 * transactional id, and is never used again once that has been fenced or timed out.
 */
public record ProducerEpoch(long producerId, short epoch) {
  /** No transaction has this epoch, so an abort in it fences all that its producer id can send. */
  static final short RETIRED = Short.MAX_VALUE;

  /** The epoch of a native producer's next transaction. */
  public ProducerEpoch next() {
    return new ProducerEpoch(producerId, (short) (epoch + 1));
  }

  /** Whether a native producer has run out of epochs, and has to register again. */
  public boolean isSpent() {
    return epoch >= RETIRED - 1;
  }

  ProducerEpoch retired() {
    return new ProducerEpoch(producerId, RETIRED);
  }
}
