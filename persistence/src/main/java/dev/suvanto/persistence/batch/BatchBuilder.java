package dev.suvanto.persistence.batch;

import static dev.suvanto.persistence.batch.Layout.putVarint;
import static dev.suvanto.persistence.batch.Layout.varintSize;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes records straight into the array that becomes one batch. For one thread at a time. */
public final class BatchBuilder {
  /** The most that a record adds to its body: length, attributes, timestamp and offset. */
  public static final int MAX_RECORD_OVERHEAD_BYTES = 5 + 1 + 10 + 5;

  private static final int MAX_LENGTH_BYTES = 5;
  private static final int TOUCH_AHEAD_BYTES = 1_024;
  private static final int CACHE_LINE_BYTES = 64;

  private byte[] data;
  private int at = Layout.RECORDS;
  private int readyEnd;
  private int attributes;
  private int count;
  private long baseOffset;
  private int lastOffsetDelta = -1;
  private long baseTimestampMs;
  private long maxTimestampMs = Long.MIN_VALUE;

  /** The array starts with room for {@code expectedBytes} of records, and grows when it must. */
  public BatchBuilder(int expectedBytes) {
    data = new byte[Layout.RECORDS + expectedBytes];
  }

  /** The most that a record adds to a batch, up to {@code Integer.MAX_VALUE}. Cheap, not exact. */
  public static int maxRecordBytes(
      byte @Nullable [] key, byte @Nullable [] value, List<RawHeader> headers) {
    long size =
        MAX_RECORD_OVERHEAD_BYTES
            + 2 * MAX_LENGTH_BYTES
            + (headers.isEmpty() ? 1 : headerBytes(headers));
    size += (key == null ? 0L : key.length) + (value == null ? 0 : value.length);
    return (int) Math.min(size, Integer.MAX_VALUE);
  }

  /** The stored size of a record's key, value and headers. */
  static long bodyBytes(byte @Nullable [] key, byte @Nullable [] value, List<RawHeader> headers) {
    return fieldBytes(key) + fieldBytes(value) + (headers.isEmpty() ? 1 : headerBytes(headers));
  }

  private static long headerBytes(List<RawHeader> headers) {
    long size = varintSize(headers.size());
    for (var header : headers) {
      size += fieldBytes(header.name()) + fieldBytes(header.value());
    }
    return size;
  }

  private static long fieldBytes(byte @Nullable [] field) {
    return field == null ? 1 : (long) varintSize(field.length) + field.length;
  }

  /** Marks the batch as part of its producer's open transaction. */
  public BatchBuilder transactional() {
    attributes |= Layout.TRANSACTIONAL;
    return this;
  }

  /** Marks the batch as a transaction marker. */
  BatchBuilder control() {
    attributes |= Layout.TRANSACTIONAL | Layout.CONTROL;
    return this;
  }

  /** Marks the batch as one that readers skip, though it is no part of a transaction. */
  public BatchBuilder hidden() {
    attributes |= Layout.CONTROL;
    return this;
  }

  /** Sets {@link Batch#deleteHorizonMs}. Timestamps are stored relative to it, so call it first. */
  public BatchBuilder deleteHorizon(long horizonMs) {
    if (count > 0) {
      throw new IllegalStateException("The delete horizon must be set before the first record");
    }
    attributes |= Layout.DELETE_HORIZON;
    baseTimestampMs = horizonMs;
    return this;
  }

  /** Adds a record at the next offset. */
  public void append(
      long timestampMs, byte @Nullable [] key, byte @Nullable [] value, List<RawHeader> headers) {
    begin(timestampMs, lastOffsetDelta + 1, Math.toIntExact(bodyBytes(key, value, headers)));
    put(key);
    put(value);
    if (headers.isEmpty()) {
      at++; // A count of zero, as the array has it already.
    } else {
      put(headers);
    }
  }

  /**
   * Adds the cursor's record at its own offset, which must lie after the previous record's and
   * within {@code Integer.MAX_VALUE} of the first's.
   */
  public void copy(RecordCursor record) {
    if (count == 0) {
      baseOffset = record.offset();
    }
    int bodyBytes = record.bodyBytes();
    begin(record.timestampMs(), Math.toIntExact(record.offset() - baseOffset), bodyBytes);
    System.arraycopy(record.array(), record.bodyStart(), data, at, bodyBytes);
    at += bodyBytes;
  }

  public int recordCount() {
    return count;
  }

  /** The size of the batch so far, before compression. */
  public int sizeBytes() {
    return at;
  }

  /**
   * Completes the batch, which takes over the array: the builder is spent. Records that compression
   * would enlarge are left as they are, so a batch never outgrows {@link #sizeBytes}.
   */
  public Batch build(Origin origin, Compression compression) {
    if (compression != Compression.NONE) {
      byte[] packed = compression.pack(data, Layout.RECORDS, at);
      if (packed.length < at) {
        data = packed;
        at = packed.length;
        attributes |= compression.id;
      }
    }
    Layout.putLong(data, Layout.BASE_OFFSET, baseOffset);
    Layout.putInt(data, Layout.LENGTH, at - Layout.LEADER_EPOCH);
    data[Layout.MAGIC] = Layout.MAGIC_V2;
    Layout.putShort(data, Layout.ATTRIBUTES, (short) attributes);
    Layout.putInt(data, Layout.LAST_OFFSET_DELTA, lastOffsetDelta);
    Layout.putLong(data, Layout.BASE_TIMESTAMP, baseTimestampMs);
    Layout.putLong(data, Layout.MAX_TIMESTAMP, maxTimestampMs);
    Layout.putInt(data, Layout.RECORD_COUNT, count);
    Layout.stamp(data, at, origin);
    return new Batch(data, 0, at);
  }

  private void begin(long timestampMs, int offsetDelta, int bodyBytes) {
    if (count == 0 && (attributes & Layout.DELETE_HORIZON) == 0) {
      baseTimestampMs = timestampMs;
    }
    long timestampDelta = timestampMs - baseTimestampMs;
    int length = 1 + varintSize(timestampDelta) + varintSize(offsetDelta) + bodyBytes;
    int end = at + varintSize(length) + length;
    if (end > readyEnd) {
      prepare(end);
    }
    int next = putVarint(data, at, length) + 1; // The record's attributes stay zero.
    next = putVarint(data, next, timestampDelta);
    at = putVarint(data, next, offsetDelta);
    count++;
    lastOffsetDelta = offsetDelta;
    maxTimestampMs = Math.max(maxTimestampMs, timestampMs);
  }

  /**
   * Makes room, and touches the next stretch of it. A sender that fills a thousand batches in turn
   * would otherwise wait for main memory at every record; this way the waits overlap.
   */
  private void prepare(int end) {
    if (end > data.length) {
      data = Arrays.copyOf(data, Math.max(end, 2 * data.length));
    }
    readyEnd = Math.min(end + TOUCH_AHEAD_BYTES, data.length);
    for (int line = end; line < readyEnd; line += CACHE_LINE_BYTES) {
      data[line] = 0;
    }
  }

  private void put(List<RawHeader> headers) {
    at = putVarint(data, at, headers.size());
    for (var header : headers) {
      put(header.name());
      put(header.value());
    }
  }

  private void put(byte @Nullable [] field) {
    if (field == null) {
      at = putVarint(data, at, Layout.NULL_LENGTH);
      return;
    }
    int start = putVarint(data, at, field.length);
    System.arraycopy(field, 0, data, start, field.length);
    at = start + field.length;
  }
}
