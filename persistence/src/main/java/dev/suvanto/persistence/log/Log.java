package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One partition's batches: a compacted snapshot and then a tail, read as one.
 *
 * <p>A log belongs to one thread at a time. What takes long it hands out as a {@link Flush}, a
 * {@link PendingRead}, a {@link PendingSearch} or a {@link Rewrite}, for other threads to carry
 * out.
 *
 * <p>An appended batch survives the end of the process at once, and a power cut once a flush has
 * covered it. Truncations, deletions and swaps are durable when they return. A {@link
 * DiskFullException} leaves the log whole and usable. After any other failed write it takes no
 * more: {@link #abandon} it and open it again.
 */
public final class Log {
  /** How many of each producer's latest batches are recognized when they are sent again. */
  public static final int RETAINED_BATCHES = 64;

  /** Stands for the last leader epoch of a log that has never held a batch. */
  public static final int NO_EPOCH = -1;

  private final LogFiles files;
  private final Tail tail;
  private final List<Rewrite> rewrites = new ArrayList<>();
  private final List<Trail> trails = new ArrayList<>();
  private final Segments segments;
  private Manifest.Front front;
  private LogSettings settings;

  /** The one rewrite that may be swapped in. */
  private @Nullable Rewrite rewrite;

  private Log(LogFiles files, LogSettings settings) {
    this.files = files;
    this.settings = settings;
    front = files.manifest().front();
    tail = new Tail(files);
    var snapshot = front.snapshot().stream().map(extent -> new Segment(files, extent)).toList();
    segments = new Segments(snapshot, tail);
    transactions().dropBefore(front.tailStartOffset());
  }

  /**
   * Opens a log, recovering it if it was not closed. All that it then holds is durable. An empty
   * log writes no file until its first append.
   *
   * @throws DamagedLogException if the manifest is damaged, a segment is missing, or a batch that
   *     recovery reads was durable and is no longer whole. Other damage shows when it is read.
   */
  public static Log open(Folder folder, LogSettings settings, SegmentCache cache, long nowMs)
      throws IOException {
    var log = new Log(Recovery.open(folder, cache), settings);
    log.tail.history().expireProducers(nowMs, settings.producerExpiryMs());
    return log;
  }

  /**
   * For a log that is known to have been flushed, which {@link #open} would take for a new one if
   * all its files were gone.
   *
   * @throws DamagedLogException if it has no manifest
   */
  public static void requireStoredIn(Folder folder) throws IOException {
    if (!folder.list().contains(Manifest.FILE)) {
      throw Manifest.missing(folder);
    }
  }

  /** False once a write has failed, on whichever thread. */
  public boolean isSound() {
    return files.isSound();
  }

  public void configure(LogSettings newSettings) {
    settings = newSettings;
  }

  /** Everything before this has been deleted. */
  public long startOffset() {
    return front.startOffset();
  }

  /** The offset that the next batch must start at. */
  public long endOffset() {
    return tail.endOffset();
  }

  /** Everything before this survives a power cut. */
  public long durableOffset() {
    return tail.durableOffset();
  }

  /** The size of the batches with their framing, of 16 to 19 bytes each. */
  public long sizeBytes() {
    return segments.snapshotBytes() + tail.sizeBytes();
  }

  /** How much of {@link #sizeBytes} lies in cold storage. */
  public long coldBytes() {
    return Math.min(files.folder().coldBytes(), sizeBytes());
  }

  /** The first segment that ends after this offset and is not in cold storage. */
  public Optional<HotSegment> firstHotAfter(long offset) {
    return segments.firstHotAfter(offset).map(segment -> new HotSegment(files, segment, tail));
  }

  /** They hold until the log is next truncated or installed. */
  public Transactions transactions() {
    return tail.history().transactions();
  }

  /** The latest leader epoch, up to this one, that has written to the log, or {@link #NO_EPOCH}. */
  public int lastEpochUpTo(int epoch) {
    return tail.history().lastEpochUpTo(epoch);
  }

  /** Where the first later leader epoch starts, or else the end. It may lie before the start. */
  public long endOffsetOfEpoch(int epoch) {
    return tail.history().startOfEpochAfter(epoch).orElse(endOffset());
  }

  /**
   * The earliest time as of which the log still gives each key's value, or {@code Long.MIN_VALUE}
   * while nothing has been removed.
   */
  public long historyStartMs() {
    return front.historyStartMs();
  }

  public SnapshotInfo snapshot() {
    return new SnapshotInfo(
        front.snapshotEndOffset(),
        segments.snapshotBytes(),
        front.tombstoneHorizon(),
        front.nextTombstoneExpiryMs());
  }

  /** The segments after the snapshot, oldest first. None is empty, and only the last can grow. */
  public List<SegmentInfo> tail() {
    return tail.segments().stream()
        .map(segment -> segment.extent().info(!tail.isActive(segment)))
        .toList();
  }

  /** Checks a batch against its producer's earlier ones, and changes nothing. */
  public Admission admit(Batch batch) {
    return tail.history().admit(batch);
  }

  /** Appends a batch that starts at {@link #endOffset}, in the last leader epoch or a later one. */
  public void append(Batch batch, long nowMs) throws IOException {
    tail.append(batch, nowMs, settings);
  }

  /** Seals the growing segment, if there is one. The next append starts another. */
  public void roll() {
    tail.roll();
  }

  /** Whether a flush would have anything to do. */
  public boolean needsFlush() {
    return tail.needsFlush();
  }

  /** Begins a group commit of all that has been appended. */
  public Flush beginFlush() {
    return tail.beginFlush();
  }

  /** Moves {@link #durableOffset}, once the flush has been forced. */
  public void endFlush(Flush flush) {
    tail.endFlush(flush);
  }

  /** Plans a read of the batches that hold offsets from {@code fromOffset} up to the limit. */
  public PendingRead read(long fromOffset, long limitOffset, int maxBytes) {
    requireWithin(fromOffset, startOffset(), "read from");
    return segments.read(fromOffset, Math.min(limitOffset, endOffset()), maxBytes);
  }

  /** Plans a search for the first record with at least this timestamp. */
  public PendingSearch offsetAt(long timestampMs, long limitOffset) {
    var candidates = segments.before(limitOffset);
    candidates.removeIf(segment -> segment.extent().maxTimestampMs() < timestampMs);
    return new PendingSearch(new Pins(candidates), timestampMs, startOffset(), limitOffset);
  }

  /**
   * Removes the batch that holds this offset and all after it, and takes their producers back to
   * where they were, except that an epoch once fenced stays so. What has been compacted or deleted
   * cannot be truncated.
   */
  public void truncateTo(long offset) throws IOException {
    if (offset < endOffset()) {
      requireWithin(offset, front.tailStartOffset(), "truncate to");
      rewrite = null;
      tail.truncateTo(offset, startOffset());
    }
  }

  /**
   * Moves the start up to this offset, and deletes the segments that lie wholly before it once
   * their readers have finished.
   */
  public void deleteBefore(long offset) throws IOException {
    if (offset <= startOffset()) {
      return;
    }
    requireWithin(offset, startOffset(), "delete before");
    tail.settleBefore(offset);
    var moved = front.startingAt(offset, Retention.historyStartMs(segments.before(offset), offset));
    trails.forEach(trail -> trail.keepBefore(offset));
    files.update(stored -> new Manifest(moved, stored.checkpoint()));
    adopt(moved, segments.snapshot());
  }

  /**
   * Deletes old segments that end at or before {@code limitOffset}, the growing one too. Age counts
   * from a segment's last append, whatever its records' timestamps. A negative limit of age or size
   * keeps everything. Works on a full disk.
   */
  public void retain(long retentionMs, long retentionBytes, long limitOffset, long nowMs)
      throws IOException {
    tail.history().expireProducers(nowMs, settings.producerExpiryMs());
    deleteBefore(
        Retention.startOffset(
            segments.before(endOffset()), retentionMs, retentionBytes, limitOffset, nowMs));
  }

  /** When the oldest segment expires. That is in the past while a limit holds retention back. */
  public OptionalLong nextRetentionMs(long retentionMs) {
    return segments.count() == 0
        ? OptionalLong.empty()
        : Retention.dueMs(segments.get(0).extent(), retentionMs);
  }

  /**
   * Begins a new snapshot of everything before this offset, which is stable, a batch boundary and
   * best a segment's end. It takes the place of any rewrite begun earlier.
   */
  public Rewrite beginRewrite(long upToOffset) {
    requireWithin(upToOffset, front.snapshotEndOffset(), "compact up to");
    var sources = segments.before(upToOffset);
    if (!sources.isEmpty() && tail.isActive(sources.get(sources.size() - 1))) {
      tail.roll();
    }
    rewrite = newRewrite(sources, startOffset(), upToOffset, snapshot());
    return rewrite;
  }

  /**
   * Puts a finished rewrite in the place of what it read, in one step, and closes it. The old files
   * go once their readers have finished. What retention has deleted meanwhile stays deleted.
   *
   * @return false, with the log unchanged, if the rewrite was closed or superseded or the log was
   *     truncated after it began
   */
  public boolean swap(Rewrite finished) throws IOException {
    try (finished) {
      if (finished != rewrite || finished.isClosed()) {
        return false;
      }
      rewrite = null;
      tail.settleBefore(finished.endOffset());
      trails.forEach(trail -> trail.keepBefore(finished.endOffset()));
      var result = finished.take();
      var swapped = result.front().startingAt(startOffset(), historyStartMs());
      try {
        tail.commitSwap(swapped, result.rest());
      } catch (DiskFullException e) {
        result.snapshot().forEach(Segment::discard);
        result.rest().ifPresent(Segment::discard);
        throw e;
      }
      segments.snapshot().forEach(Segment::discard);
      adopt(swapped, result.snapshot());
      return true;
    }
  }

  /** The first offset from which the log still has every batch just as it was appended. */
  public long tailOffset() {
    return tail.segments().isEmpty() ? endOffset() : tail.segments().get(0).extent().baseOffset();
  }

  /** Begins a trail at a batch boundary, at or after {@link #tailOffset}. */
  public Trail trailFrom(long offset) {
    requireWithin(offset, tailOffset(), "copy from");
    return newTrail(List.of(), offset);
  }

  /** Begins a trail through the snapshot and then the tail, which go with the present image. */
  public Trail trailFromSnapshot() {
    return newTrail(segments.snapshot(), tailOffset());
  }

  /** What another log needs, with the snapshot's batches, to go on from {@link #tailOffset}. */
  public LogImage image() throws IOException {
    long offset = tailOffset();
    var writers = tail.history().before(offset).encode();
    var checkpoint = new Manifest.Checkpoint(offset, 0, false, List.of(), writers);
    return new LogImage(new Manifest(front.factsUpTo(offset), checkpoint).encode());
  }

  /** Keeps the log as it is now, up to a batch boundary at or after {@link #tailOffset}. */
  public PinnedLog pin(long limitOffset) throws IOException {
    requireWithin(limitOffset, tailOffset(), "pin up to");
    var snapshotId = PinnedLog.idOf(front.snapshot());
    var outline = new LogOutline(snapshotId, startOffset(), tailOffset(), limitOffset, image());
    return new PinnedLog(new Pins(segments.before(limitOffset)), outline);
  }

  /** Moves the end up to this offset and leaves a gap, to copy a log in which a repair left one. */
  public void skipTo(long offset) {
    if (offset > endOffset()) {
      tail.skipTo(offset);
    }
  }

  /** Begins to take in another log's snapshot. This log stays as it is meanwhile. */
  public Install beginInstall(LogImage image) throws IOException {
    var theirs = image.manifest();
    var facts = theirs.front();
    var nothing = new SnapshotInfo(0, 0, 0, OptionalLong.empty());
    return new Install(
        theirs, newRewrite(List.of(), facts.startOffset(), facts.snapshotEndOffset(), nothing));
  }

  /** Puts a finished install in the place of all that the log holds, in one step, and closes it. */
  public void install(Install finished) throws IOException {
    try (finished) {
      var result = finished.take();
      try {
        tail.restart(result.front(), finished.checkpoint());
      } catch (DiskFullException e) {
        result.snapshot().forEach(Segment::discard);
        throw e;
      }
      rewrite = null;
      segments.snapshot().forEach(Segment::discard);
      adopt(result.front(), result.snapshot());
    }
  }

  /** Flushes and closes, so that the next open scans nothing. A failed log is only abandoned. */
  public void close() throws IOException {
    try {
      if (files.isSound()) {
        tail.settleBefore(Long.MAX_VALUE);
        rewrites.forEach(Rewrite::close);
      }
    } finally {
      abandon();
    }
  }

  /** Releases the files and writes nothing more, as a crash would. */
  public void abandon() {
    files.close();
    tail.release();
    rewrites.forEach(Rewrite::close);
    segments.before(Long.MAX_VALUE).forEach(files.cache()::remove);
  }

  private Rewrite newRewrite(List<Segment> sources, long start, long end, SnapshotInfo previous) {
    var begun =
        new Rewrite(
            files,
            new Pins(sources),
            start,
            end,
            previous,
            transactions().aborted(),
            settings.segmentBytes());
    rewrites.removeIf(Rewrite::isClosed);
    rewrites.add(begun);
    return begun;
  }

  private Trail newTrail(List<Segment> snapshotSegments, long offset) {
    var trail = new Trail(tail, snapshotSegments, offset);
    trails.removeIf(Trail::isClosed);
    trails.add(trail);
    return trail;
  }

  /** Follows a front that has been stored. */
  private void adopt(Manifest.Front stored, List<Segment> snapshotSegments) {
    segments.adopt(stored, snapshotSegments);
    transactions().dropBefore(stored.tailStartOffset());
    front = stored;
  }

  private void requireWithin(long offset, long least, String action) {
    if (offset < least || offset > endOffset()) {
      throw new IllegalArgumentException(
          "Cannot %s offset %d in %s: it must lie between %d and %d"
              .formatted(action, offset, files.folder().locate(""), least, endOffset()));
    }
  }
}
