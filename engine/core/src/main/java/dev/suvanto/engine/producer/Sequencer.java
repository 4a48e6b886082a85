package dev.suvanto.engine.producer;

import dev.suvanto.persistence.batch.Origin;

/** Numbers one producer's batches to one partition, which is how the log knows a retry. */
final class Sequencer {
  private static final long NO_ID = -1;

  private long producerId = NO_ID;
  private short epoch;
  private int nextSequence;

  boolean needsId() {
    return producerId == NO_ID;
  }

  void identify(Origin first) {
    producerId = first.producerId();
    epoch = first.producerEpoch();
  }

  Origin next(int recordCount) {
    var origin = new Origin(producerId, epoch, nextSequence);
    nextSequence = Origin.advance(nextSequence, recordCount);
    return origin;
  }

  /** Takes back the numbers from a batch on, which the log is known not to hold. */
  void rewindTo(Origin refused) {
    if (refused.producerId() == producerId && refused.producerEpoch() == epoch) {
      nextSequence = refused.baseSequence();
    }
  }

  /** Starts again from zero in a new epoch, which fences any earlier batch still under way. */
  void restart() {
    nextSequence = 0;
    if (epoch == Short.MAX_VALUE) {
      producerId = NO_ID;
    } else {
      epoch++;
    }
  }
}
