package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Marker;
import dev.suvanto.persistence.batch.Origin;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * What a log knows of one producer.
 *
 * <pre>
 * epoch 2, next sequence 4, last append 8, coordinator epoch of its last marker or -1 4,
 * count 1, each recent batch: base sequence 4, last sequence 4, base offset 8
 * </pre>
 */
final class ProducerState {
  private static final int NO_COORDINATOR = -1;

  private record Recent(int baseSequence, int lastSequence, long baseOffset) {}

  private final ArrayDeque<Recent> recent = new ArrayDeque<>();
  private short epoch;
  private int nextSequence;
  private long lastAppendMs = Long.MIN_VALUE;
  private int coordinatorEpoch = NO_COORDINATOR;

  ProducerState(short epoch) {
    this.epoch = epoch;
  }

  static ProducerState read(ByteBuffer in) {
    var state = new ProducerState(in.getShort());
    state.nextSequence = in.getInt();
    state.lastAppendMs = in.getLong();
    state.coordinatorEpoch = in.getInt();
    for (int left = in.get(); left > 0; left--) {
      state.recent.add(new Recent(in.getInt(), in.getInt(), in.getLong()));
    }
    return state;
  }

  int encodedBytes() {
    return 19 + 16 * recent.size();
  }

  void writeTo(ByteBuffer out) {
    out.putShort(epoch).putInt(nextSequence).putLong(lastAppendMs).putInt(coordinatorEpoch);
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
    if (batch.baseSequence() == expected) {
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

  /** A marker with nothing to end is still written if it fences somebody. */
  Admission admit(Marker marker, @Nullable OpenTransaction open) {
    if (marker.producerEpoch() < (open == null ? epoch : open.producerEpoch())) {
      return new Admission.Spent();
    }
    if (marker.coordinatorEpoch() < coordinatorEpoch) {
      return new Admission.Deposed();
    }
    if (open != null) {
      return marker.commit() && marker.producerEpoch() != open.producerEpoch()
          ? new Admission.Unfinished(open)
          : new Admission.Next();
    }
    return marker.producerEpoch() > epoch || marker.coordinatorEpoch() > coordinatorEpoch
        ? new Admission.Next()
        : new Admission.Spent();
  }

  void apply(Batch batch, long appendMs) {
    enter(batch.producerEpoch());
    lastAppendMs = Math.max(lastAppendMs, appendMs);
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

  void apply(Marker marker, long appendMs) {
    enter((short) Math.max(epoch, marker.producerEpoch()));
    lastAppendMs = Math.max(lastAppendMs, appendMs);
    coordinatorEpoch = Math.max(coordinatorEpoch, marker.coordinatorEpoch());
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
  }

  boolean isIdle(long nowMs, long expiryMs) {
    return nowMs - lastAppendMs >= expiryMs;
  }

  private void enter(short newEpoch) {
    if (newEpoch != epoch) {
      epoch = newEpoch;
      nextSequence = 0;
      recent.clear();
    }
  }
}
