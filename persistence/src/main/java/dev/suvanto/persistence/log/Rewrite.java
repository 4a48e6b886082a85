package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.PlainFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The making of a new snapshot, away from the log's thread. It holds the old snapshot and the tail
 * up to {@link #endOffset}, and nothing that it writes counts until {@link Log#swap}.
 *
 * <p>For one thread at a time, but any may {@link #close} it. Calls block on the disk.
 */
public final class Rewrite implements AutoCloseable {
  static final String SCRATCH_SUFFIX = ".scratch";
  private static final Logger LOG = LoggerFactory.getLogger(Rewrite.class);

  private final LogFiles files;
  private final Pins pins;
  private final long startOffset;
  private final SnapshotInfo previous;
  private final AbortedIndex aborted;
  private final long segmentBytes;
  private final List<Segment> written = new ArrayList<>();
  private @Nullable OpenSegment writing;
  private @Nullable PlainFile scratch;
  private String scratchName = "";
  private long endOffset;
  private long writtenOffset;
  private @Nullable Result result;
  private volatile boolean closed;

  /**
   * What a swap puts in place.
   *
   * @param rest the later batches of the tail's segment in which the rewrite ended, if it did
   */
  record Result(Manifest.Front front, List<Segment> snapshot, Optional<Segment> rest) {}

  Rewrite(
      LogFiles files,
      Pins pins,
      long startOffset,
      long endOffset,
      SnapshotInfo previous,
      AbortedIndex aborted,
      long segmentBytes) {
    this.files = files;
    this.pins = pins;
    this.startOffset = startOffset;
    this.endOffset = endOffset;
    this.previous = previous;
    this.aborted = aborted;
    this.segmentBytes = segmentBytes;
  }

  /** The log's start when the rewrite began. Records before it should be left out. */
  public long startOffset() {
    return startOffset;
  }

  /** Where the new snapshot will end. */
  public long endOffset() {
    return endOffset;
  }

  /** Ends the new snapshot sooner than planned, at a batch of the last segment that it reads. */
  public void endAt(long offset) {
    var sources = pins.list();
    long leastOffset = sources.get(sources.size() - 1).extent().baseOffset();
    if (offset < Math.max(leastOffset, previous.endOffset()) || offset > endOffset) {
      throw new IllegalArgumentException(
          "A rewrite up to offset " + endOffset + " cannot end at " + offset);
    }
    endOffset = offset;
  }

  /** How much a swap takes off the log's size, once the rewrite is finished. */
  public synchronized long freedBytes() {
    return pins.list().stream().mapToLong(pin -> pin.extent().sizeBytes()).sum()
        - written.stream().mapToLong(segment -> segment.extent().sizeBytes()).sum();
  }

  /** The snapshot that this one replaces. */
  public SnapshotInfo previous() {
    return previous;
  }

  /** Knows the aborted data among what the rewrite reads. */
  public CommittedFilter committedFilter() {
    return new CommittedFilter(aborted.overlapping(startOffset, endOffset));
  }

  /** Reads part of the old log, as often as needed. Close the scan before the rewrite. */
  public BatchScan scan(long fromOffset, long toOffset) {
    return pins.scan(Math.max(fromOffset, startOffset), Math.min(toOffset, endOffset));
  }

  /** A file for what does not fit in memory. It goes with the rewrite, after a crash too. */
  public synchronized PlainFile scratch() throws IOException {
    requireUnfinished();
    if (scratch == null) {
      scratchName = files.newName(SegmentName.Kind.SNAPSHOT).file() + SCRATCH_SUFFIX;
      scratch = files.whileOpen(() -> files.folder().scratch(scratchName));
    }
    return scratch;
  }

  /**
   * Adds a batch to the new snapshot, after those already written. Retention ages it by the times
   * given, those of the segments that its records came from.
   */
  public synchronized void write(Batch batch, long firstAppendMs, long lastAppendMs)
      throws IOException {
    requireUnfinished();
    if (batch.baseOffset() < writtenOffset
        || batch.nextOffset() <= batch.baseOffset()
        || batch.nextOffset() > endOffset) {
      throw new IllegalArgumentException(
          batch + " does not lie between offsets " + writtenOffset + " and " + endOffset);
    }
    if (writing != null && !writing.hasRoomFor(batch, segmentBytes)) {
      cut();
    }
    output(SegmentName.Kind.SNAPSHOT).append(batch, firstAppendMs, lastAppendMs);
    writtenOffset = batch.nextOffset();
  }

  /** Ends the segment being written, so that retention can delete it apart from what follows. */
  public synchronized void cut() throws IOException {
    if (writing != null) {
      writing.complete();
      writing = null;
    }
  }

  /**
   * Makes the new snapshot durable, and ready to be swapped in.
   *
   * @param historyStartMs the earliest time as of which the new snapshot gives each key's value.
   *     Like the tombstone horizon, the log's own never goes back.
   */
  public synchronized void finish(
      long tombstoneHorizon, OptionalLong nextTombstoneExpiryMs, long historyStartMs)
      throws IOException {
    requireUnfinished();
    cut();
    var snapshot = List.copyOf(written);
    var front =
        new Manifest.Front(
            startOffset,
            historyStartMs,
            endOffset,
            Math.max(tombstoneHorizon, previous.tombstoneHorizon()),
            nextTombstoneExpiryMs,
            snapshot.stream().map(Segment::extent).toList());
    result = new Result(front, snapshot, copyRest());
  }

  /** Without this, what compaction removed from that segment would stay in its file. */
  private Optional<Segment> copyRest() throws IOException {
    var last = pins.list().stream().filter(pin -> pin.extent().endOffset() > endOffset).findAny();
    if (last.isEmpty()) {
      return Optional.empty();
    }
    try (var cursor = last.get().openAt(endOffset)) {
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        if (batch.baseOffset() >= endOffset) {
          output(SegmentName.Kind.COPY).append(batch, cursor.appendMs(), cursor.appendMs());
        } else if (batch.nextOffset() > endOffset) {
          throw new IllegalArgumentException("Offset " + endOffset + " lies inside " + batch);
        }
      }
    }
    cut();
    return Optional.of(written.get(written.size() - 1));
  }

  private OpenSegment output(SegmentName.Kind kind) throws IOException {
    if (writing == null) {
      var name = files.newName(kind);
      writing = files.whileOpen(() -> OpenSegment.create(files, name, writtenOffset));
      written.add(writing.segment());
    }
    return writing;
  }

  private void requireUnfinished() throws IOException {
    files.requireSound();
    if (closed || result != null) {
      throw new IOException("The rewrite in " + files.folder().locate("") + " is over");
    }
  }

  boolean isClosed() {
    return closed;
  }

  /** Hands the new segments over, so that closing no longer deletes them. */
  synchronized Result take() {
    if (result == null) {
      throw new IllegalStateException("The rewrite has not been finished");
    }
    written.clear();
    return result;
  }

  /** Lets go of the old segments, and deletes whatever was written and not swapped in. */
  @Override
  public synchronized void close() {
    closed = true;
    if (writing != null) {
      writing.release();
      writing = null;
    }
    written.forEach(Segment::discard);
    written.clear();
    pins.close();
    if (scratch != null) {
      files.release(scratch);
      scratch = null;
      try {
        files.delete(scratchName);
      } catch (IOException e) {
        LOG.warn("Could not delete {}", files.folder().locate(scratchName), e);
      }
    }
  }
}
