package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Marker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The transactions of one log, folded from its batches. For the log's thread.
 *
 * <p>A transaction is <i>open</i> from its first batch, and <i>ended</i> by its marker. Until that
 * marker is acknowledged a new leader may still cut it off, so the transaction goes on holding the
 * stable offset back, and is remembered well enough to be reopened. After that only an abort leaves
 * a trace.
 *
 * <pre>
 * count 4, each open one: producer id 8, epoch 2, first offset 8
 * count 4, each ended one: the same, marker offset 8
 * the last acknowledged marker's offset or -1 8, {@link AbortedIndex}
 * </pre>
 */
public final class Transactions {
  private static final int OPEN_BYTES = 18;

  private record Ended(OpenTransaction transaction, long markerOffset) {}

  /** By producer, the oldest first. */
  private final Map<Long, OpenTransaction> open = new LinkedHashMap<>();

  /** In the order of their markers. */
  private final Deque<Ended> ended = new ArrayDeque<>();

  private long acknowledgedMarkerOffset = -1;
  private AbortedIndex aborted = AbortedIndex.EMPTY;

  Transactions() {}

  static Transactions read(ByteBuffer in) {
    var read = new Transactions();
    for (int left = in.getInt(); left > 0; left--) {
      read.add(readOne(in));
    }
    for (int left = in.getInt(); left > 0; left--) {
      read.ended.add(new Ended(readOne(in), in.getLong()));
    }
    read.acknowledgedMarkerOffset = in.getLong();
    read.aborted = AbortedIndex.read(in);
    return read;
  }

  int encodedBytes() {
    return 16 + OPEN_BYTES * open.size() + (OPEN_BYTES + 8) * ended.size() + aborted.encodedBytes();
  }

  void writeTo(ByteBuffer out) {
    out.putInt(open.size());
    open.values().forEach(transaction -> write(transaction, out));
    out.putInt(ended.size());
    ended.forEach(each -> write(each.transaction(), out).putLong(each.markerOffset()));
    aborted.writeTo(out.putLong(acknowledgedMarkerOffset));
  }

  /** Whether the log has held any, but for those that it got inside another log's snapshot. */
  public boolean haveOccurred() {
    return acknowledgedMarkerOffset >= 0 || !open.isEmpty() || !ended.isEmpty();
  }

  /** The oldest first. */
  public List<OpenTransaction> open() {
    return List.copyOf(open.values());
  }

  public @Nullable OpenTransaction openOf(long producerId) {
    return open.isEmpty() ? null : open.get(producerId);
  }

  public AbortedIndex aborted() {
    return aborted;
  }

  /**
   * The offset before which every transaction has an acknowledged marker, and at most the high
   * watermark.
   */
  public long stableOffset(long highWatermark) {
    long offset = Math.min(highWatermark, firstOpenOffset());
    for (var each : ended) {
      if (each.markerOffset() >= highWatermark) {
        offset = Math.min(offset, each.transaction().firstOffset());
      }
    }
    return offset;
  }

  /** Lets go of the transactions whose markers lie before the high watermark. */
  public void acknowledge(long highWatermark) {
    while (!ended.isEmpty() && ended.getFirst().markerOffset() < highWatermark) {
      acknowledgedMarkerOffset = ended.removeFirst().markerOffset();
    }
  }

  void begin(Batch data) {
    if (!open.containsKey(data.producerId())) {
      add(new OpenTransaction(data.producerId(), data.producerEpoch(), data.baseOffset()));
    }
  }

  void end(Marker marker, long markerOffset) {
    var transaction = open.remove(marker.producerId());
    if (transaction != null) {
      ended.add(new Ended(transaction, markerOffset));
      if (!marker.commit()) {
        aborted =
            aborted.plus(transaction, markerOffset, Math.min(firstOpenOffset(), markerOffset));
      }
    }
  }

  /** The log no longer has, as it was appended, what lay before this offset. */
  void dropBefore(long offset) {
    aborted = aborted.markedWithin(offset, Long.MAX_VALUE);
  }

  /**
   * Undoes the batches from an offset on. It reads those that are kept only if an acknowledged
   * marker goes, which takes a power cut of every replica.
   */
  void truncate(long offset, BatchScan kept) throws IOException {
    aborted = aborted.markedWithin(0, offset);
    var reopened = new ArrayList<>(open.values());
    open.clear();
    while (!ended.isEmpty() && ended.getLast().markerOffset() >= offset) {
      reopened.add(ended.removeLast().transaction());
    }
    if (acknowledgedMarkerOffset < offset) {
      reopened.removeIf(transaction -> transaction.firstOffset() >= offset);
      reopened.sort(Comparator.comparingLong(OpenTransaction::firstOffset));
      reopened.forEach(this::add);
      return;
    }
    acknowledgedMarkerOffset = offset - 1;
    for (Batch batch = kept.next(); batch != null; batch = kept.next()) {
      if (batch.isControl()) {
        open.remove(batch.producerId());
      } else if (batch.isTransactional()) {
        begin(batch);
      }
    }
  }

  private long firstOpenOffset() {
    return open.isEmpty() ? Long.MAX_VALUE : open.values().iterator().next().firstOffset();
  }

  private void add(OpenTransaction transaction) {
    open.put(transaction.producerId(), transaction);
  }

  private static OpenTransaction readOne(ByteBuffer in) {
    return new OpenTransaction(in.getLong(), in.getShort(), in.getLong());
  }

  private static ByteBuffer write(OpenTransaction transaction, ByteBuffer out) {
    return out.putLong(transaction.producerId())
        .putShort(transaction.producerEpoch())
        .putLong(transaction.firstOffset());
  }
}
