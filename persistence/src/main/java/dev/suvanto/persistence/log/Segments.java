package dev.suvanto.persistence.log;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The segments of a log's snapshot and then of its tail, as one list in offset order. */
final class Segments {
  /** Keeps the planning of a read short where segments are tiny. */
  private static final int MAX_PER_READ = 64;

  private final Tail tail;
  private List<Segment> snapshot;
  private long snapshotBytes;

  Segments(List<Segment> snapshot, Tail tail) {
    this.tail = tail;
    this.snapshot = snapshot;
    snapshotBytes = Segment.sizeOf(snapshot);
  }

  List<Segment> snapshot() {
    return snapshot;
  }

  long snapshotBytes() {
    return snapshotBytes;
  }

  /** Follows a front that has been stored, and deletes the segments that it leaves out. */
  void adopt(Manifest.Front stored, List<Segment> snapshotSegments) {
    int deleted = snapshotSegments.size() - stored.snapshot().size();
    snapshotSegments.subList(0, deleted).forEach(Segment::discard);
    snapshot = List.copyOf(snapshotSegments.subList(deleted, snapshotSegments.size()));
    snapshotBytes = Segment.sizeOf(snapshot);
    tail.dropThrough(stored.tailStartOffset());
  }

  int count() {
    return snapshot.size() + tail.segments().size();
  }

  Segment get(int index) {
    return index < snapshot.size()
        ? snapshot.get(index)
        : tail.segments().get(index - snapshot.size());
  }

  /** Those that start before this offset. */
  List<Segment> before(long offset) {
    var before = new ArrayList<Segment>();
    for (int i = 0; i < count() && get(i).extent().baseOffset() < offset; i++) {
      before.add(get(i));
    }
    return before;
  }

  Optional<Segment> firstHotAfter(long offset) {
    return IntStream.range(firstEndingAfter(offset), count())
        .mapToObj(this::get)
        .filter(segment -> !segment.isCold())
        .findFirst();
  }

  PendingRead read(long fromOffset, long limitOffset, int maxBytes) {
    long toOffset = limitOffset;
    var chosen = new ArrayList<Segment>();
    long roomBytes = maxBytes;
    for (int i = firstEndingAfter(fromOffset); i < count(); i++) {
      var extent = get(i).extent();
      if (extent.baseOffset() >= toOffset) {
        break;
      }
      if (!chosen.isEmpty() && (roomBytes <= 0 || chosen.size() == MAX_PER_READ)) {
        toOffset = extent.baseOffset();
        break;
      }
      roomBytes -= extent.baseOffset() < fromOffset ? 0 : extent.sizeBytes();
      chosen.add(get(i));
    }
    return new PendingRead(new Pins(chosen), fromOffset, toOffset, maxBytes);
  }

  private int firstEndingAfter(long offset) {
    int low = 0;
    int high = count();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (get(middle).extent().endOffset() <= offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
