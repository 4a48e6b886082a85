package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One segment of an open log. Its extent belongs to the thread that writes it; other threads work
 * from a {@link Pin}, which keeps the file as it is until they let go.
 */
final class Segment {
  private static final Logger LOG = LoggerFactory.getLogger(Segment.class);

  private final LogFiles files;
  private Extent extent;

  /** Kept here while it is newer than its file, and in the shared cache after that. */
  private volatile @Nullable SegmentIndex unstoredIndex;

  /** Once true it stays so, which spares the folder the question. */
  private boolean cold;

  private int pins;
  private boolean discarded;
  private OptionalLong pendingTrim = OptionalLong.empty();

  /** A segment as a reader found it. */
  record Pin(Segment segment, Extent extent, @Nullable SegmentIndex unstoredIndex) {
    /** A cursor at, or shortly before, the first batch that ends after this offset. */
    SegmentCursor openAt(long offset) throws IOException {
      var index = offset <= extent.baseOffset() ? SegmentIndex.EMPTY : index();
      var cursor = SegmentCursor.open(segment.files.folder(), extent);
      index.seekOffset(cursor, offset);
      return cursor;
    }

    SegmentCursor openAtTime(long offset, long timestampMs) throws IOException {
      var index = index();
      var cursor = SegmentCursor.open(segment.files.folder(), extent);
      index.seekTime(cursor, offset, timestampMs);
      return cursor;
    }

    void release() {
      segment.unpin();
    }

    private SegmentIndex index() throws IOException {
      return unstoredIndex != null ? unstoredIndex : segment.storedIndex(extent);
    }
  }

  Segment(LogFiles files, Extent extent) {
    this.files = files;
    this.extent = extent;
  }

  static long sizeOf(List<Segment> segments) {
    return segments.stream().mapToLong(segment -> segment.extent.sizeBytes()).sum();
  }

  Extent extent() {
    return extent;
  }

  boolean isCold() {
    cold = cold || (files.folder().coldBytes() > 0 && files.folder().isCold(extent.name().file()));
    return cold;
  }

  SegmentIndex unstoredIndex() {
    return Objects.requireNonNullElse(unstoredIndex, SegmentIndex.EMPTY);
  }

  void add(Batch batch, long firstAppendMs, long lastAppendMs) {
    unstoredIndex = unstoredIndex().plus(extent, batch);
    extent = extent.plus(batch, firstAppendMs, lastAppendMs);
  }

  /** The segment is sealed and its index is in its file, if it needs one. */
  void indexStored() {
    unstoredIndex = null;
  }

  synchronized Pin pin() {
    pins++;
    return new Pin(this, extent, unstoredIndex);
  }

  /** Shortens the segment now, and its file once no reader has it. */
  synchronized void cutTo(Extent shorter) {
    extent = shorter;
    pendingTrim = OptionalLong.of(shorter.endPosition());
    tidy();
  }

  /** Deletes the segment once no reader has it. */
  synchronized void discard() {
    discarded = true;
    tidy();
  }

  private synchronized void unpin() {
    pins--;
    tidy();
  }

  private void tidy() {
    if (pins > 0 || (!discarded && pendingTrim.isEmpty())) {
      return;
    }
    files.cache().remove(this);
    try {
      if (discarded) {
        files.delete(extent.name());
      } else {
        files.trim(extent.name(), pendingTrim.getAsLong());
      }
    } catch (IOException e) {
      LOG.warn("Could not free the space of {}", files.folder().locate(extent.name().file()), e);
    }
    pendingTrim = OptionalLong.empty();
  }

  private SegmentIndex storedIndex(Extent sealed) throws IOException {
    var index = files.cache().get(this);
    if (index == null) {
      index = SegmentIndex.stored(files.folder(), sealed).orElse(null);
      if (index == null) {
        index = SegmentIndex.rebuilt(files.folder(), sealed);
        files.storeRebuilt(index, sealed);
      }
      files.cache().put(this, index);
    }
    return index;
  }
}
