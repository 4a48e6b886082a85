package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Marker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * Who has written to a log: its leaders' epochs, its producers and their transactions. It is folded
 * from the batches and stored with each checkpoint, so it outlives the batches themselves.
 *
 * <pre>
 * count 4, each leader epoch: epoch 4, first offset 8
 * count 4, each producer: id 8, {@link ProducerState}
 * {@link Transactions}
 * </pre>
 */
final class WriterHistory {
  private final TreeMap<Integer, Long> epochStarts = new TreeMap<>();

  /** The longest idle first. */
  private final Map<Long, ProducerState> producers = new LinkedHashMap<>();

  private Transactions transactions = new Transactions();

  static WriterHistory decode(ByteBuffer encoded) {
    var in = encoded.duplicate();
    var history = new WriterHistory();
    for (int left = in.getInt(); left > 0; left--) {
      history.epochStarts.put(in.getInt(), in.getLong());
    }
    for (int left = in.getInt(); left > 0; left--) {
      history.producers.put(in.getLong(), ProducerState.read(in));
    }
    history.transactions = Transactions.read(in);
    return history;
  }

  ByteBuffer encode() {
    int producerBytes =
        producers.values().stream().mapToInt(state -> Long.BYTES + state.encodedBytes()).sum();
    var out =
        ByteBuffer.allocate(
            8 + 12 * epochStarts.size() + producerBytes + transactions.encodedBytes());
    out.putInt(epochStarts.size());
    epochStarts.forEach((epoch, offset) -> out.putInt(epoch).putLong(offset));
    out.putInt(producers.size());
    producers.forEach((id, state) -> state.writeTo(out.putLong(id)));
    transactions.writeTo(out);
    return out.flip();
  }

  Admission admit(Batch batch) {
    if (!batch.hasProducer()) {
      return new Admission.Next();
    }
    var known = producers.get(batch.producerId());
    var state = known != null ? known : new ProducerState(batch.producerEpoch());
    var open = transactions.openOf(batch.producerId());
    if (batch.isControl()) {
      return state.admit(Marker.in(batch), open);
    }
    var admission = state.admit(batch);
    if (open == null) {
      boolean begins = batch.isTransactional() && admission instanceof Admission.Next;
      return begins ? new Admission.Begins() : admission;
    }
    boolean belongs = batch.isTransactional() && batch.producerEpoch() == open.producerEpoch();
    return !belongs && admission instanceof Admission.Next
        ? new Admission.Unfinished(open)
        : admission;
  }

  Transactions transactions() {
    return transactions;
  }

  int lastEpoch() {
    return epochStarts.isEmpty() ? Integer.MIN_VALUE : epochStarts.lastKey();
  }

  void apply(Batch batch, long appendMs) {
    if (batch.leaderEpoch() > lastEpoch()) {
      epochStarts.put(batch.leaderEpoch(), batch.baseOffset());
    }
    if (batch.hasProducer()) {
      var known = producers.remove(batch.producerId());
      var state = known != null ? known : new ProducerState(batch.producerEpoch());
      producers.put(batch.producerId(), state);
      if (batch.isControl()) {
        var marker = Marker.in(batch);
        state.apply(marker, appendMs);
        transactions.end(marker, batch.baseOffset());
      } else {
        state.apply(batch, appendMs);
        if (batch.isTransactional()) {
          transactions.begin(batch);
        }
      }
    }
  }

  /** Forgets the producers that have been idle for this long and have no transaction open. */
  void expireProducers(long nowMs, long expiryMs) {
    for (var known = producers.entrySet().iterator(); known.hasNext(); ) {
      var producer = known.next();
      if (!producer.getValue().isIdle(nowMs, expiryMs)) {
        return;
      }
      if (transactions.openOf(producer.getKey()) == null) {
        known.remove();
      }
    }
  }

  /** The latest epoch, up to this one, in which something was written. */
  int lastEpochUpTo(int epoch) {
    return Objects.requireNonNullElse(epochStarts.floorKey(epoch), Log.NO_EPOCH);
  }

  /**
   * A copy from which the batches from this offset on lead back to this history. What is left of
   * earlier transactions has been compacted, so those that go on past that offset begin anew. On
   * the way it is exact for a producer as soon as all but its retained batches have been applied,
   * and no replica leads that has got less far.
   */
  WriterHistory before(long offset) {
    var earlier = decode(encode());
    earlier.epochStarts.values().removeIf(start -> start >= offset);
    earlier.producers.values().forEach(state -> state.forgetFrom(offset));
    earlier.transactions = new Transactions();
    return earlier;
  }

  OptionalLong startOfEpochAfter(int epoch) {
    var later = epochStarts.higherEntry(epoch);
    return later == null ? OptionalLong.empty() : OptionalLong.of(later.getValue());
  }

  /** Undoes the batches from an offset on. */
  void truncate(long offset, BatchScan kept, BatchScan removed) throws IOException {
    epochStarts.values().removeIf(start -> start >= offset);
    var rewound = new HashSet<Long>();
    for (Batch batch = removed.next(); batch != null; batch = removed.next()) {
      var state = producers.get(batch.producerId());
      if (state != null && !batch.isControl() && rewound.add(batch.producerId())) {
        state.rewindTo(batch);
      }
    }
    transactions.truncate(offset, kept);
  }
}
