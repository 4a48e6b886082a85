package dev.suvanto.streams.task;

import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.RecordCursor;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values of a repartition topic, version 1. Keys, timestamps and headers are the record's own.
 * A batch holds the records of one origin, the partition of the task that wrote it.
 *
 * <pre>
 * record  | version:4 0:1 0:1 timed:1 absent:1 | origin:16 | stream time:64, if timed | value
 * mark    | version:4 1:1 ended:1 0:2          | origin:16 | watermark:64 | consumed:64
 * </pre>
 *
 * A record that is not {@code timed} has its timestamp for its stream time. Numbers are big-endian.
 */
public final class Frames {
  private static final int VERSION = 0x10;
  private static final int MARK = 8;
  private static final int ENDED = 4;
  private static final int TIMED = 2;
  private static final int ABSENT = 1;
  private static final int HEAD_BYTES = 3;

  /**
   * What a task says to each of its readers with a commit.
   *
   * @param consumed the sum of the source positions that all before this mark stems from
   * @param ended whether a bounded run has nothing more to come
   */
  record Mark(long watermarkMs, long consumed, boolean ended) {
    static final Mark NONE = new Mark(Long.MIN_VALUE, 0, false);
  }

  private Frames() {}

  static byte[] record(int origin, long streamTimeMs, long timestampMs, byte @Nullable [] value) {
    boolean timed = streamTimeMs != timestampMs;
    int size = HEAD_BYTES + (timed ? Long.BYTES : 0) + (value == null ? 0 : value.length);
    var frame = begin(size, (timed ? TIMED : 0) | (value == null ? ABSENT : 0), origin);
    if (timed) {
      frame.putLong(streamTimeMs);
    }
    return (value == null ? frame : frame.put(value)).array();
  }

  static byte[] mark(int origin, Mark mark) {
    return begin(HEAD_BYTES + 2 * Long.BYTES, MARK | (mark.ended() ? ENDED : 0), origin)
        .putLong(mark.watermarkMs())
        .putLong(mark.consumed())
        .array();
  }

  private static ByteBuffer begin(int size, int flags, int origin) {
    return ByteBuffer.allocate(size).put((byte) (VERSION | flags)).putShort((short) origin);
  }

  /** Whether a batch holds more than marks from an offset on. */
  public static boolean hasData(Batch batch, long fromOffset) {
    var record = batch.records();
    while (record.next()) {
      if (record.offset() >= fromOffset && !isMark(record)) {
        return true;
      }
    }
    return false;
  }

  static int origin(RecordCursor record) {
    if (record.valueLength() < HEAD_BYTES || (flags(record) & 0xf0) != VERSION) {
      throw new CodecException(
          "The record at offset %d was not written by a pipeline of this version."
              .formatted(record.offset()));
    }
    return Short.toUnsignedInt(ByteBuffer.wrap(record.array()).getShort(record.valueStart() + 1));
  }

  static boolean isMark(RecordCursor record) {
    return (flags(record) & MARK) != 0;
  }

  static Mark markOf(RecordCursor record) {
    return new Mark(number(record, 0), number(record, 1), (flags(record) & ENDED) != 0);
  }

  static long streamTimeMs(RecordCursor record) {
    return (flags(record) & TIMED) == 0 ? record.timestampMs() : number(record, 0);
  }

  static <V> @Nullable V value(RecordCursor record, Codec<V> codec) {
    int skipped = skipped(record);
    return (flags(record) & ABSENT) != 0
        ? null
        : codec.decode(
            record.array(), record.valueStart() + skipped, record.valueLength() - skipped);
  }

  static byte @Nullable [] copyValue(RecordCursor record) {
    int start = record.valueStart();
    return (flags(record) & ABSENT) != 0
        ? null
        : Arrays.copyOfRange(record.array(), start + skipped(record), start + record.valueLength());
  }

  private static int skipped(RecordCursor record) {
    return HEAD_BYTES + ((flags(record) & TIMED) == 0 ? 0 : Long.BYTES);
  }

  private static int flags(RecordCursor record) {
    return record.array()[record.valueStart()];
  }

  private static long number(RecordCursor record, int index) {
    return ByteBuffer.wrap(record.array())
        .getLong(record.valueStart() + HEAD_BYTES + index * Long.BYTES);
  }
}
