package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/**
 * Leads from an offset or a timestamp to a place shortly before it in a segment. An index never
 * changes, so any thread may use it; a longer one shares its array. It is derived from the segment,
 * and a prefix of it is valid too.
 *
 * <pre>
 * file  = segment number 8, position up to which it was built 8, entries ({@link Checksummed})
 * entry = offset 8, position 8, latest timestamp before that position 8
 * </pre>
 */
final class SegmentIndex {
  static final SegmentIndex EMPTY = new SegmentIndex(new long[0], 0);

  /** The most that a seek reads in vain. */
  private static final int SPACING_BYTES = 32 << 10;

  /** Up to this size a segment is scanned about as fast as an index file is read, so has none. */
  private static final int UNINDEXED_BYTES = 256 << 10;

  private static final int OFFSET = 0;
  private static final int POSITION = 1;
  private static final int TIMESTAMP = 2;
  private static final int FIELDS = 3;

  private final long[] entries;
  private final int length;

  private SegmentIndex(long[] entries, int length) {
    this.entries = entries;
    this.length = length;
  }

  /** The index once this batch has been added to this extent. Call it once for each index. */
  SegmentIndex plus(Extent before, Batch batch) {
    long last =
        length == 0 ? SegmentFile.FIRST_EXCERPT_POSITION : entries[length - FIELDS + POSITION];
    long position = before.endPosition();
    if (position == last || position + batch.sizeBytes() - last <= SPACING_BYTES) {
      return this;
    }
    long[] longer =
        length < entries.length ? entries : Arrays.copyOf(entries, 2 * length + 8 * FIELDS);
    longer[length + OFFSET] = before.endOffset();
    longer[length + POSITION] = position;
    longer[length + TIMESTAMP] = before.maxTimestampMs();
    return new SegmentIndex(longer, length + FIELDS);
  }

  /** Moves a new cursor up to, or nearly to, the first batch that ends after this offset. */
  void seekOffset(SegmentCursor cursor, long offset) {
    seek(cursor, lastAtMost(OFFSET, offset));
  }

  /** Likewise, passing only batches that lie before this offset or are older than this time. */
  void seekTime(SegmentCursor cursor, long offset, long timestampMs) {
    int byTime = timestampMs == Long.MIN_VALUE ? -1 : lastAtMost(TIMESTAMP, timestampMs - 1);
    seek(cursor, Math.max(byTime, lastAtMost(OFFSET, offset)));
  }

  long heapBytes() {
    return 128 + (long) Long.BYTES * entries.length;
  }

  void store(Folder folder, Extent extent) throws IOException {
    if (extent.sizeBytes() > UNINDEXED_BYTES) {
      var body = ByteBuffer.allocate(Long.BYTES * (2 + length));
      body.putLong(extent.name().number()).putLong(extent.endPosition());
      body.asLongBuffer().put(entries, 0, length);
      folder.replaceIfRoom(
          extent.name().indexFile(), Checksummed.wrap(out -> out.write(body.array())));
    }
  }

  static boolean isDamaged(Folder folder, SegmentName name) throws IOException {
    return folder
        .read(name.indexFile())
        .filter(bytes -> Checksummed.unwrap(bytes).isEmpty())
        .isPresent();
  }

  /** The stored index, unless it is missing, damaged or built for less than this extent. */
  static Optional<SegmentIndex> stored(Folder folder, Extent extent) throws IOException {
    var body = folder.read(extent.name().indexFile()).flatMap(Checksummed::unwrap).orElse(null);
    if (body == null
        || body.getLong() != extent.name().number()
        || body.getLong() < extent.endPosition()) {
      return Optional.empty();
    }
    var entries = new long[body.remaining() / Long.BYTES];
    body.asLongBuffer().get(entries);
    // A truncated segment keeps the file that it had.
    int kept = new SegmentIndex(entries, entries.length).lastAtMost(POSITION, extent.endPosition());
    return Optional.of(new SegmentIndex(entries, (kept + 1) * FIELDS));
  }

  /** Scans the segment, as far as it is whole: readers meet any damage for themselves. */
  static SegmentIndex rebuilt(Folder folder, Extent extent) throws IOException {
    var index = EMPTY;
    var seen = Extent.empty(extent.name(), extent.baseOffset());
    try (var cursor = SegmentCursor.open(folder, extent)) {
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        index = index.plus(seen, batch);
        seen = seen.plus(batch, 0, 0);
      }
      return index;
    } catch (DamagedLogException e) {
      return index;
    }
  }

  private void seek(SegmentCursor cursor, int entry) {
    if (entry >= 0) {
      cursor.seek(entries[entry * FIELDS + POSITION], entries[entry * FIELDS + OFFSET]);
    }
  }

  private int lastAtMost(int field, long value) {
    int low = 0;
    int high = length / FIELDS;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (entries[middle * FIELDS + field] <= value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }
}
