package dev.suvanto.engine.table;

import dev.suvanto.engine.store.PackedStore;
import dev.suvanto.persistence.batch.RecordCursor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A few records of one batch, as ranges of its array. Taking records in runs lets a store wait for
 * the memory of all their keys at once. It is filled again and again.
 */
final class RecordRun {
  static final int CAPACITY = PackedStore.PREFETCH_KEYS;

  private static final int TOMBSTONE = -1;

  /** The records that count: those up to a time and, if a key is given, those that have it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Filter(long maxTimestampMs, byte @Nullable [] key) {
    static final Filter ALL = new Filter(Long.MAX_VALUE, null);

    boolean accepts(RecordCursor record) {
      if (!record.hasKey() || record.timestampMs() > maxTimestampMs) {
        return false;
      }
      int start = record.keyStart();
      return key == null
          || Arrays.equals(key, 0, key.length, record.array(), start, start + record.keyLength());
    }
  }

  final int[] keyStarts = new int[CAPACITY];
  final int[] keyLengths = new int[CAPACITY];
  final int[] valueStarts = new int[CAPACITY];
  final int[] valueLengths = new int[CAPACITY];
  final long[] offsets = new long[CAPACITY];
  final long[] timestampsMs = new long[CAPACITY];
  byte[] data = {};
  int count;

  /** Takes the cursor's next records that count, and says whether there were any. */
  boolean fill(RecordCursor records, long fromOffset, Filter filter) {
    int filled = 0;
    while (filled < CAPACITY && records.next()) {
      if (records.offset() >= fromOffset && filter.accepts(records)) {
        keyStarts[filled] = records.keyStart();
        keyLengths[filled] = records.keyLength();
        valueStarts[filled] = records.valueStart();
        valueLengths[filled] = records.hasValue() ? records.valueLength() : TOMBSTONE;
        offsets[filled] = records.offset();
        timestampsMs[filled] = records.timestampMs();
        filled++;
      }
    }
    data = filled == 0 ? new byte[0] : records.array();
    count = filled;
    return filled > 0;
  }

  boolean isTombstone(int index) {
    return valueLengths[index] == TOMBSTONE;
  }

  byte[] copyKey(int index) {
    return Arrays.copyOfRange(data, keyStarts[index], keyStarts[index] + keyLengths[index]);
  }

  byte @Nullable [] copyValue(int index) {
    return isTombstone(index)
        ? null
        : Arrays.copyOfRange(data, valueStarts[index], valueStarts[index] + valueLengths[index]);
  }
}
