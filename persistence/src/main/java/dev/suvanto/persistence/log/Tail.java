package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.DiskFullException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The growing end of a log: the segments after the snapshot, and how much of them is durable. */
final class Tail {
  /** About the most that recovery reads of what was already flushed. */
  private static final long CHECKPOINT_BYTES = 64 << 20;

  /** Each holds a file open, so a log that is never flushed flushes itself at this many. */
  private static final int MAX_UNFLUSHED_SEGMENTS = 64;

  private final LogFiles files;
  private final List<Segment> segments;
  private final List<OpenSegment> unflushed = new ArrayList<>();
  private WriterHistory history;
  private @Nullable OpenSegment active;
  private long endOffset;
  private long durableOffset;
  private long sizeBytes;
  private long bytesSinceCheckpoint;
  private long flushes;

  /** Counts the segments begun and sealed: a checkpoint must follow each before the next ack. */
  private long shape;

  private long checkpointedShape;

  Tail(LogFiles files) {
    this.files = files;
    var checkpoint = files.manifest().checkpoint();
    segments = new ArrayList<>();
    checkpoint.tail().forEach(extent -> segments.add(new Segment(files, extent)));
    history = WriterHistory.decode(checkpoint.history());
    endOffset = checkpoint.endOffset();
    durableOffset = endOffset;
    sizeBytes = Segment.sizeOf(segments);
  }

  List<Segment> segments() {
    return segments;
  }

  WriterHistory history() {
    return history;
  }

  long endOffset() {
    return endOffset;
  }

  long durableOffset() {
    return durableOffset;
  }

  long sizeBytes() {
    return sizeBytes;
  }

  boolean isActive(Segment segment) {
    return active != null && active.segment() == segment;
  }

  /** Whether a segment is sealed in the manifest, so that recovery would read none of it. */
  boolean isSettled(Segment segment) {
    return unflushed.stream().noneMatch(file -> file.segment() == segment);
  }

  void append(Batch batch, long nowMs, LogSettings settings) throws IOException {
    files.requireSound();
    if (batch.baseOffset() != endOffset
        || batch.nextOffset() <= endOffset
        || batch.leaderEpoch() < history.lastEpoch()) {
      throw new IllegalArgumentException(
          "%s of epoch %d does not follow offset %d of epoch %d"
              .formatted(batch, batch.leaderEpoch(), endOffset - 1, history.lastEpoch()));
    }
    if (active != null
        && (!active.hasRoomFor(batch, settings.segmentBytes())
            || nowMs - active.segment().extent().firstAppendMs() >= settings.segmentMs())) {
      roll();
    }
    try {
      if (active == null) {
        begin(batch, nowMs);
      } else {
        active.append(batch, nowMs, nowMs);
      }
    } catch (DiskFullException e) {
      throw e;
    } catch (IOException e) {
      throw files.failed(e);
    }
    endOffset = batch.nextOffset();
    sizeBytes += Envelope.framedBytes(batch);
    bytesSinceCheckpoint += Envelope.framedBytes(batch);
    history.apply(batch, nowMs);
    history.expireProducers(nowMs, settings.producerExpiryMs());
  }

  /** A segment joins the log with its first batch, so none is ever empty. */
  private void begin(Batch batch, long nowMs) throws IOException {
    if (unflushed.size() >= MAX_UNFLUSHED_SEGMENTS) {
      checkpoint();
    }
    var name = files.newName(SegmentName.Kind.TAIL);
    var fresh = OpenSegment.create(files, name, endOffset);
    try {
      fresh.append(batch, nowMs, nowMs);
    } catch (IOException | RuntimeException e) {
      fresh.release();
      fresh.segment().discard();
      throw e;
    }
    active = fresh;
    unflushed.add(fresh);
    segments.add(fresh.segment());
    shape++;
  }

  void roll() {
    if (active != null) {
      active.endAppends();
      active = null;
      shape++;
    }
  }

  void skipTo(long offset) {
    roll();
    endOffset = offset;
    shape++;
  }

  boolean needsFlush() {
    return durableOffset < endOffset || checkpointedShape != shape;
  }

  Flush beginFlush() {
    var parts = new ArrayList<Flush.Part>(unflushed.size());
    for (var file : unflushed) {
      var segment = file.segment();
      parts.add(new Flush.Part(file, segment.extent(), segment.unstoredIndex(), file != active));
    }
    Manifest.Checkpoint checkpoint = null;
    if (checkpointedShape != shape || bytesSinceCheckpoint >= CHECKPOINT_BYTES) {
      checkpoint = describe(extents(), endOffset, history);
      bytesSinceCheckpoint = 0;
    }
    return new Flush(files, ++flushes, shape, endOffset, parts, checkpoint);
  }

  void endFlush(Flush flush) {
    if (!flush.isForced()) {
      throw new IllegalStateException("The flush has not been forced");
    }
    // A truncation changes the shape and checkpoints it, which makes every earlier flush stale.
    if (flush.shape() >= checkpointedShape) {
      checkpointedShape = flush.shape();
      durableOffset = Math.max(durableOffset, flush.endOffset());
      for (var part : flush.parts()) {
        if (part.sealed()) {
          unflushed.remove(part.file());
        }
      }
    }
  }

  /** Flushes on this thread. */
  void checkpoint() throws IOException {
    if (needsFlush()) {
      var flush = beginFlush();
      flush.write();
      endFlush(flush);
    }
  }

  /**
   * Sees to it that the segments that start before this offset are sealed in the manifest, so that
   * recovery needs none of their batches. That takes a flush only when they are the newest.
   */
  void settleBefore(long offset) throws IOException {
    if (active != null && active.segment().extent().baseOffset() < offset) {
      roll();
    }
    if (!unflushed.isEmpty() && unflushed.get(0).segment().extent().baseOffset() < offset) {
      checkpoint();
    }
  }

  /** Deletes the segments that end at or before this offset, which the manifest no longer lists. */
  void dropThrough(long offset) {
    int count = 0;
    while (count < segments.size() && segments.get(count).extent().endOffset() <= offset) {
      segments.get(count++).discard();
    }
    segments.subList(0, count).clear();
    sizeBytes = Segment.sizeOf(segments);
  }

  /** Stores a new snapshot, with the copy that replaces the segment in which it ends. */
  void commitSwap(Manifest.Front front, Optional<Segment> rest) throws IOException {
    if (rest.isEmpty() || rest.get().extent().endOffset() <= front.startOffset()) {
      files.update(stored -> new Manifest(front, stored.checkpoint()));
      rest.ifPresent(Segment::discard);
      return;
    }
    var copy = rest.get();
    var extents = new ArrayList<>(extents());
    int at = extents.stream().map(Extent::endOffset).toList().indexOf(copy.extent().endOffset());
    extents.set(at, copy.extent());
    // A flush under way lists the old segment, so a later checkpoint must overtake it.
    shape++;
    checkpoint();
    var checkpoint = describe(extents, endOffset, history);
    files.update(stored -> new Manifest(front, checkpoint));
    segments.set(at, copy).discard();
    sizeBytes = Segment.sizeOf(segments);
  }

  /**
   * Removes the batch that holds this offset, and all after it, but ends no sooner than the start.
   */
  void truncateTo(long offset, long startOffset) throws IOException {
    settleBefore(Long.MAX_VALUE);
    var kept = new ArrayList<>(extents());
    kept.removeIf(extent -> extent.baseOffset() >= offset);
    long newEnd = offset;
    var rewound = WriterHistory.decode(history.encode());
    try (var pins = new Pins(segments)) {
      int last = kept.size() - 1;
      if (last >= 0 && kept.get(last).endOffset() > offset) {
        var cut = cutBefore(pins.list().get(last), offset);
        newEnd = Math.max(cut.endOffset(), startOffset);
        kept.set(last, cut);
        kept.removeIf(extent -> extent.isEmpty() || extent.endOffset() <= startOffset);
      }
      try (var before = pins.scan(0, newEnd);
          var after = pins.scan(newEnd, endOffset)) {
        rewound.truncate(newEnd, before, after);
      }
    }
    files.store(++flushes, describe(kept, newEnd, rewound), List.of());
    history = rewound;
    endOffset = newEnd;
    durableOffset = newEnd;
    checkpointedShape = ++shape;
    while (segments.size() > kept.size()) {
      segments.remove(segments.size() - 1).discard();
    }
    if (!kept.isEmpty()) {
      segments.get(kept.size() - 1).cutTo(kept.get(kept.size() - 1));
    }
    sizeBytes = Segment.sizeOf(segments);
  }

  /** Stores another log's front and writers, and leaves the tail empty where that log's begins. */
  void restart(Manifest.Front front, Manifest.Checkpoint theirs) throws IOException {
    settleBefore(Long.MAX_VALUE);
    var writers = WriterHistory.decode(theirs.history());
    files.replace(++flushes, new Manifest(front, describe(List.of(), theirs.endOffset(), writers)));
    history = writers;
    endOffset = theirs.endOffset();
    durableOffset = endOffset;
    checkpointedShape = ++shape;
    dropThrough(Long.MAX_VALUE);
  }

  private static Extent cutBefore(Segment.Pin pin, long offset) throws IOException {
    try (var cursor = pin.openAt(offset)) {
      while (true) {
        var before = pin.extent().cutAt(cursor.nextOffset(), cursor.position());
        if (Objects.requireNonNull(cursor.next()).nextOffset() > offset) {
          return before;
        }
      }
    }
  }

  void release() {
    unflushed.forEach(OpenSegment::release);
    unflushed.clear();
    active = null;
  }

  private List<Extent> extents() {
    return segments.stream().map(Segment::extent).toList();
  }

  private Manifest.Checkpoint describe(List<Extent> extents, long end, WriterHistory writers) {
    return new Manifest.Checkpoint(
        end, files.nextNumber(), active != null, extents, writers.encode());
  }
}
