package dev.suvanto.persistence.log;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A log's aborted transactions, in the order of their markers. It never changes, so a read on
 * another thread takes along the one that goes with its segments.
 *
 * <pre>
 * count 4, each: producer id 8, first offset 8, marker offset 8, floor 8
 * </pre>
 *
 * No later transaction of the index begins before an entry's floor, so a search can stop there.
 */
public final class AbortedIndex {
  static final AbortedIndex EMPTY = new AbortedIndex(new long[0], 0);

  private static final int PRODUCER = 0;
  private static final int FIRST = 1;
  private static final int MARKER = 2;
  private static final int FLOOR = 3;
  private static final int FIELDS = 4;

  /** Shared with the indexes that {@link #plus} makes of this one, which fill in the rest. */
  private final long[] entries;

  private final int end;

  private AbortedIndex(long[] entries, int end) {
    this.entries = entries;
    this.end = end;
  }

  static AbortedIndex read(ByteBuffer in) {
    var entries = new long[FIELDS * in.getInt()];
    Arrays.setAll(entries, at -> in.getLong());
    return new AbortedIndex(entries, entries.length);
  }

  int encodedBytes() {
    return Integer.BYTES + Long.BYTES * end;
  }

  void writeTo(ByteBuffer out) {
    out.putInt(end / FIELDS).asLongBuffer().put(entries, 0, end);
    out.position(out.position() + Long.BYTES * end);
  }

  /** Those that have data or their marker from the first offset on and before the second. */
  public List<AbortedTransaction> overlapping(long fromOffset, long toOffset) {
    if (end == 0 || fromOffset >= toOffset) {
      return List.of();
    }
    var found = new ArrayList<AbortedTransaction>();
    for (int at = firstMarkedFrom(fromOffset); at < end; at += FIELDS) {
      if (entries[at + FIRST] < toOffset) {
        found.add(
            new AbortedTransaction(
                entries[at + PRODUCER], entries[at + FIRST], entries[at + MARKER]));
      }
      if (entries[at + FLOOR] >= toOffset) {
        break;
      }
    }
    return found;
  }

  /** May be called once on each index. */
  AbortedIndex plus(OpenTransaction aborted, long markerOffset, long floorOffset) {
    var grown = end < entries.length ? entries : Arrays.copyOf(entries, 2 * end + FIELDS);
    grown[end + PRODUCER] = aborted.producerId();
    grown[end + FIRST] = aborted.firstOffset();
    grown[end + MARKER] = markerOffset;
    grown[end + FLOOR] = floorOffset;
    return new AbortedIndex(grown, end + FIELDS);
  }

  /** Only those whose marker lies from the first offset on and before the second. */
  AbortedIndex markedWithin(long fromOffset, long toOffset) {
    int from = firstMarkedFrom(fromOffset);
    int to = firstMarkedFrom(toOffset);
    return to - from == end
        ? this
        : new AbortedIndex(Arrays.copyOfRange(entries, from, to), to - from);
  }

  private int firstMarkedFrom(long offset) {
    int low = 0;
    int high = end / FIELDS;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (entries[middle * FIELDS + MARKER] < offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low * FIELDS;
  }
}
