package dev.suvanto.persistence.batch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks the records of one batch without allocating. Keys and values are ranges of {@link #array},
 * which stays valid and unchanged after the cursor has moved on. For one thread at a time.
 */
public final class RecordCursor {
  private final byte[] data;
  private final int end;
  private final long baseOffset;
  private final long lastOffset;
  private final long baseTimestampMs;
  private int remaining;
  private int at;

  private long offset;
  private long timestampMs;
  private int bodyStart;
  private int keyStart;
  private int keyLength;
  private int valueStart;
  private int valueLength;
  private int recordEnd;

  RecordCursor(Batch batch, byte[] data, int start, int end) {
    this.data = data;
    this.end = end;
    baseOffset = batch.baseOffset();
    lastOffset = batch.lastOffset();
    offset = baseOffset - 1;
    baseTimestampMs = batch.baseTimestampMs();
    remaining = batch.recordCount();
    recordEnd = start;
  }

  /**
   * Moves to the next record, and says whether there was one.
   *
   * @throws CorruptBatchException if the record overruns its own length or the batch, if its offset
   *     is out of order, or if the batch holds more than its count of records
   */
  public boolean next() {
    if (remaining <= 0) {
      if (recordEnd != end) {
        throw new CorruptBatchException("The batch holds bytes after its last record");
      }
      return false;
    }
    remaining--;
    at = recordEnd;
    int length = length(0, end);
    recordEnd = at + length;
    at++; // The record's attributes, which have no meaning yet.
    timestampMs = baseTimestampMs + varint(Long.SIZE);
    long previous = offset;
    offset = baseOffset + varint(Integer.SIZE);
    if (offset <= previous || offset > lastOffset) {
      throw new CorruptBatchException("A record holds an impossible offset, " + offset);
    }
    bodyStart = at;
    keyLength = length(Layout.NULL_LENGTH, recordEnd);
    keyStart = at;
    at += Math.max(keyLength, 0);
    valueLength = length(Layout.NULL_LENGTH, recordEnd - 1);
    valueStart = at;
    return true;
  }

  public long offset() {
    return offset;
  }

  public long timestampMs() {
    return timestampMs;
  }

  /** The array that holds the key and the value. Not to be written to. */
  public byte[] array() {
    return data;
  }

  public boolean hasKey() {
    return keyLength >= 0;
  }

  public int keyStart() {
    return keyStart;
  }

  /** Meaningful only if the record {@link #hasKey}. */
  public int keyLength() {
    return keyLength;
  }

  /** False for a tombstone. */
  public boolean hasValue() {
    return valueLength >= 0;
  }

  public int valueStart() {
    return valueStart;
  }

  /** Meaningful only if the record {@link #hasValue}. */
  public int valueLength() {
    return valueLength;
  }

  public byte @Nullable [] copyKey() {
    return copy(keyStart, keyLength);
  }

  public byte @Nullable [] copyValue() {
    return copy(valueStart, valueLength);
  }

  public boolean hasHeaders() {
    return data[headersStart()] != 0;
  }

  public List<RawHeader> headers() {
    at = headersStart();
    int count = length(0, recordEnd);
    var headers = new ArrayList<RawHeader>();
    for (int i = 0; i < count; i++) {
      int nameLength = length(0, recordEnd);
      byte[] name = Arrays.copyOfRange(data, at, at + nameLength);
      at += nameLength;
      int length = length(Layout.NULL_LENGTH, recordEnd);
      headers.add(new RawHeader(name, copy(at, length)));
      at += Math.max(length, 0);
    }
    return headers;
  }

  /** Throws a {@link CorruptBatchException} unless the headers fill the rest of the record. */
  void checkHeaders() {
    at = headersStart();
    for (int left = length(0, recordEnd); left > 0; left--) {
      int nameLength = length(0, recordEnd);
      at += nameLength;
      int length = length(Layout.NULL_LENGTH, recordEnd);
      at += Math.max(length, 0);
    }
    if (at != recordEnd) {
      throw new CorruptBatchException("A record holds bytes after its last header");
    }
  }

  /** Key, value and headers lie together, and move to another batch as they are. */
  int bodyStart() {
    return bodyStart;
  }

  /** The size of the key, the value and the headers as they are stored. */
  public int bodyBytes() {
    return recordEnd - bodyStart;
  }

  private int headersStart() {
    return valueStart + Math.max(valueLength, 0);
  }

  private byte @Nullable [] copy(int start, int length) {
    return length < 0 ? null : Arrays.copyOfRange(data, start, start + length);
  }

  private int length(int least, int limit) {
    long length = varint(Integer.SIZE);
    if (length < least || at > limit || length > limit - at) {
      throw new CorruptBatchException("A record holds an impossible length, " + length);
    }
    return (int) length;
  }

  /** Most numbers take one or two bytes, and no loop. */
  private long varint(int bits) {
    if (end - at >= 2) {
      long first = data[at];
      if (first >= 0) {
        at++;
        return (first >>> 1) ^ -(first & 1);
      }
      long second = data[at + 1];
      if (second >= 0) {
        at += 2;
        return ((first & 0x7f) >>> 1 | second << 6) ^ -(first & 1);
      }
    }
    return longVarint(bits);
  }

  private long longVarint(int bits) {
    long zigzag = 0;
    int next = at;
    for (int shift = 0; shift < bits && next < end; shift += 7) {
      byte part = data[next++];
      zigzag |= (part & 0x7fL) << shift;
      if (part >= 0) {
        at = next;
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
    throw new CorruptBatchException("A record ends in the middle of a number");
  }
}
