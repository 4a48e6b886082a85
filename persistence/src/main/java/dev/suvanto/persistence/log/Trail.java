package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The way through a log for one who copies it. Compaction and retention go on, but the files that
 * they drop stay until the trail has passed them, so a copy that has begun always gets every batch.
 * For the log's thread, and for a log that is not truncated meanwhile.
 */
public final class Trail implements AutoCloseable {
  private final Tail tail;

  /** The snapshot that is still to be copied. */
  private final Deque<Segment.Pin> snapshot = new ArrayDeque<>();

  /** The segments of the tail that the log itself has dropped. */
  private final Deque<Segment.Pin> dropped = new ArrayDeque<>();

  private long snapshotOffset;
  private long offset;
  private long heldBackBytes;
  private boolean closed;

  /**
   * Batches of one segment, at least one.
   *
   * @param firstAppendMs when the oldest record of that segment was appended
   */
  public record Stretch(List<Stamped> batches, long firstAppendMs) {}

  /** A read that any thread may carry out, once. */
  public interface Pending {
    /**
     * Blocks on the disk. The first batch comes whatever its size.
     *
     * @throws DamagedLogException if one of the batches is damaged
     */
    Stretch load() throws IOException;
  }

  Trail(Tail tail, List<Segment> snapshotSegments, long offset) {
    this.tail = tail;
    this.offset = offset;
    snapshotSegments.forEach(segment -> snapshot.add(segment.pin()));
  }

  /** Whether the next read gives batches of the snapshot. */
  public boolean isInSnapshot() {
    return !snapshot.isEmpty();
  }

  /** Where the trail goes on in the tail. */
  public long offset() {
    return offset;
  }

  /** The space that the tail would have freed but for this trail. */
  public long heldBackBytes() {
    return heldBackBytes;
  }

  /** Whether the next read needs cold storage. */
  public boolean isCold() {
    return nextSegment().isCold();
  }

  /** Plans a read of what comes next, of which there must be some. The trail stays where it is. */
  public Pending read(int maxBytes) {
    long fromOffset = isInSnapshot() ? snapshotOffset : offset;
    var pins = new Pins(List.of(nextSegment()));
    return () -> pins.loadAndClose(fromOffset, Long.MAX_VALUE, maxBytes);
  }

  /** Moves on to just after this batch, however the caller came by it. */
  public void pass(Batch batch) {
    if (isInSnapshot()) {
      snapshotOffset = batch.nextOffset();
      if (snapshot.element().extent().endOffset() <= snapshotOffset) {
        snapshot.remove().release();
      }
      return;
    }
    offset = batch.nextOffset();
    while (!dropped.isEmpty() && dropped.element().extent().endOffset() <= offset) {
      heldBackBytes -= dropped.element().extent().sizeBytes();
      dropped.remove().release();
    }
  }

  @Override
  public void close() {
    closed = true;
    snapshot.forEach(Segment.Pin::release);
    snapshot.clear();
    dropped.forEach(Segment.Pin::release);
    dropped.clear();
  }

  boolean isClosed() {
    return closed;
  }

  /** The tail is about to lose what lies before this offset, in segments that are sealed. */
  void keepBefore(long limitOffset) {
    for (var segment : tail.segments()) {
      long keptOffset = dropped.isEmpty() ? offset : dropped.getLast().extent().endOffset();
      var extent = segment.extent();
      if (!closed && extent.baseOffset() < limitOffset && extent.endOffset() > keptOffset) {
        dropped.add(segment.pin());
        heldBackBytes += extent.sizeBytes();
      }
    }
  }

  private Segment nextSegment() {
    var held = isInSnapshot() ? snapshot.peek() : dropped.peek();
    if (held != null) {
      return held.segment();
    }
    var segments = tail.segments();
    int index = segments.size() - 1;
    while (segments.get(index).extent().baseOffset() > offset) {
      index--;
    }
    return segments.get(index);
  }
}
