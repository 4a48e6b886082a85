package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Who has written to a log: its leaders' epochs and its producers. It is folded from the batches
 * and stored with each checkpoint, so it outlives the batches themselves.
 *
 * <pre>
 * count 4, each leader epoch: epoch 4, first offset 8
 * count 4, each producer: id 8, {@link ProducerState}
 * </pre>
 */
final class WriterHistory {
  private final TreeMap<Integer, Long> epochStarts = new TreeMap<>();

  /** The longest idle first. */
  private final Map<Long, ProducerState> producers = new LinkedHashMap<>();

  private final TreeSet<Long> openTransactions = new TreeSet<>();

  static WriterHistory decode(ByteBuffer encoded) {
    var in = encoded.duplicate();
    var history = new WriterHistory();
    for (int left = in.getInt(); left > 0; left--) {
      history.epochStarts.put(in.getInt(), in.getLong());
    }
    for (int left = in.getInt(); left > 0; left--) {
      history.producers.put(in.getLong(), ProducerState.read(in));
    }
    history.listOpenTransactions();
    return history;
  }

  ByteBuffer encode() {
    int producerBytes =
        producers.values().stream().mapToInt(state -> Long.BYTES + state.encodedBytes()).sum();
    var out = ByteBuffer.allocate(8 + 12 * epochStarts.size() + producerBytes);
    out.putInt(epochStarts.size());
    epochStarts.forEach((epoch, offset) -> out.putInt(epoch).putLong(offset));
    out.putInt(producers.size());
    producers.forEach((id, state) -> state.writeTo(out.putLong(id)));
    return out.flip();
  }

  Admission admit(Batch batch) {
    if (!batch.hasProducer()) {
      return new Admission.Next();
    }
    var state = producers.get(batch.producerId());
    return (state != null ? state : new ProducerState(batch.producerEpoch())).admit(batch);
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
      state.transactionOffset().ifPresent(openTransactions::remove);
      state.apply(batch, appendMs);
      state.transactionOffset().ifPresent(openTransactions::add);
    }
  }

  void expireProducers(long nowMs, long expiryMs) {
    for (var states = producers.values().iterator(); states.hasNext(); ) {
      var state = states.next();
      if (state.isExpired(nowMs, expiryMs)) {
        states.remove();
      } else if (state.transactionOffset().isEmpty()) {
        return;
      }
    }
  }

  OptionalLong firstOpenTransactionOffset() {
    return openTransactions.isEmpty()
        ? OptionalLong.empty()
        : OptionalLong.of(openTransactions.first());
  }

  /** The latest epoch, up to this one, in which something was written. */
  int lastEpochUpTo(int epoch) {
    return Objects.requireNonNullElse(epochStarts.floorKey(epoch), Log.NO_EPOCH);
  }

  /**
   * A copy from which the batches from this offset on lead back to this history. No transaction was
   * open across that offset. On the way it is exact for a producer as soon as all but its retained
   * batches have been applied, and no replica leads that has got less far.
   */
  WriterHistory before(long offset) {
    var earlier = decode(encode());
    earlier.epochStarts.values().removeIf(start -> start >= offset);
    earlier.producers.values().forEach(state -> state.forgetFrom(offset));
    earlier.listOpenTransactions();
    return earlier;
  }

  OptionalLong startOfEpochAfter(int epoch) {
    var later = epochStarts.higherEntry(epoch);
    return later == null ? OptionalLong.empty() : OptionalLong.of(later.getValue());
  }

  /**
   * Undoes the batches from an offset on. It reads those, and reads the earlier ones only to find
   * where a transaction began whose marker is among them.
   */
  void truncate(long offset, BatchScan kept, BatchScan removed) throws IOException {
    epochStarts.values().removeIf(start -> start >= offset);
    producers.values().forEach(state -> state.forgetTransactionFrom(offset));
    var rewound = new HashSet<Long>();
    var reopened = new HashMap<Long, ProducerState>();
    for (Batch batch = removed.next(); batch != null; batch = removed.next()) {
      var state = producers.get(batch.producerId());
      if (state != null && batch.isControl()) {
        reopened.put(batch.producerId(), state);
      } else if (state != null && rewound.add(batch.producerId())) {
        state.rewindTo(batch);
      }
    }
    if (!reopened.isEmpty()) {
      for (Batch batch = kept.next(); batch != null; batch = kept.next()) {
        var state = reopened.get(batch.producerId());
        if (state != null) {
          state.applyToTransaction(batch);
        }
      }
    }
    listOpenTransactions();
  }

  private void listOpenTransactions() {
    openTransactions.clear();
    producers.values().forEach(state -> state.transactionOffset().ifPresent(openTransactions::add));
  }
}
