package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Origin;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.OptionalLong;

/**
 * What a log knows of one producer.
 *
 * <pre>
 * epoch 2, next sequence 4, last append 8, first offset of its open transaction or -1 8,
 * count 1, each recent batch: base sequence 4, last sequence 4, base offset 8
 * </pre>
 */
final class ProducerState {
  private static final long NO_TRANSACTION = -1;

  private record Recent(int baseSequence, int lastSequence, long baseOffset) {}

  private final ArrayDeque<Recent> recent = new ArrayDeque<>();
  private short epoch;
  private int nextSequence;
  private long lastAppendMs = Long.MIN_VALUE;
  private long transactionOffset = NO_TRANSACTION;

  ProducerState(short epoch) {
    this.epoch = epoch;
  }

  static ProducerState read(ByteBuffer in) {
    var state = new ProducerState(in.getShort());
    state.nextSequence = in.getInt();
    state.lastAppendMs = in.getLong();
    state.transactionOffset = in.getLong();
    for (int left = in.get(); left > 0; left--) {
      state.recent.add(new Recent(in.getInt(), in.getInt(), in.getLong()));
    }
    return state;
  }

  int encodedBytes() {
    return 23 + 16 * recent.size();
  }

  void writeTo(ByteBuffer out) {
    out.putShort(epoch).putInt(nextSequence).putLong(lastAppendMs).putLong(transactionOffset);
    out.put((byte) recent.size());
    for (var batch : recent) {
      out.putInt(batch.baseSequence()).putInt(batch.lastSequence()).putLong(batch.baseOffset());
    }
  }

  Admission admit(Batch batch) {
    if (batch.producerEpoch() < epoch) {
      return new Admission.Fenced(epoch);
    }
    boolean sameEpoch = batch.producerEpoch() == epoch;
    int expected = sameEpoch ? nextSequence : 0;
    if (batch.isControl() || batch.baseSequence() == expected) {
      return new Admission.Next();
    }
    for (var known : recent) {
      if (sameEpoch
          && known.baseSequence() == batch.baseSequence()
          && known.lastSequence() == batch.lastSequence()) {
        return new Admission.Duplicate(known.baseOffset());
      }
    }
    return new Admission.OutOfSequence(expected);
  }

  void apply(Batch batch, long appendMs) {
    enter(batch.producerEpoch());
    lastAppendMs = Math.max(lastAppendMs, appendMs);
    applyToTransaction(batch);
    if (!batch.isControl()) {
      if (batch.baseSequence() != nextSequence) {
        // Recovery replays a producer that had expired and begun again.
        recent.clear();
      }
      if (recent.size() == Log.RETAINED_BATCHES) {
        recent.removeFirst();
      }
      recent.add(new Recent(batch.baseSequence(), batch.lastSequence(), batch.baseOffset()));
      nextSequence = Origin.advance(batch.lastSequence(), 1);
    }
  }

  void applyToTransaction(Batch batch) {
    if (batch.isControl()) {
      transactionOffset = NO_TRANSACTION;
    } else if (batch.isTransactional() && transactionOffset == NO_TRANSACTION) {
      transactionOffset = batch.baseOffset();
    }
  }

  /**
   * Goes back to just before this batch of data, the producer's first that a truncation removes.
   */
  void rewindTo(Batch batch) {
    enter(batch.producerEpoch());
    recent.removeIf(known -> known.baseOffset() >= batch.baseOffset());
    nextSequence = batch.baseSequence();
  }

  /** Goes back to this offset, as far as the retained batches show the way. */
  void forgetFrom(long offset) {
    while (!recent.isEmpty() && recent.getLast().baseOffset() >= offset) {
      nextSequence = recent.removeLast().baseSequence();
    }
    forgetTransactionFrom(offset);
  }

  void forgetTransactionFrom(long offset) {
    if (transactionOffset >= offset) {
      transactionOffset = NO_TRANSACTION;
    }
  }

  OptionalLong transactionOffset() {
    return transactionOffset == NO_TRANSACTION
        ? OptionalLong.empty()
        : OptionalLong.of(transactionOffset);
  }

  boolean isExpired(long nowMs, long expiryMs) {
    return transactionOffset == NO_TRANSACTION && nowMs - lastAppendMs >= expiryMs;
  }

  private void enter(short newEpoch) {
    if (newEpoch != epoch) {
      epoch = newEpoch;
      nextSequence = 0;
      recent.clear();
    }
  }
}
