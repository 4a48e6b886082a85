package dev.suvanto.actors.journal;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A piece of an {@link Entry}, stored as the value of one record. Numbers are big-endian.
 *
 * <pre>
 *  0       1      2            10       18      22      26
 *  +-------+------+------------+--------+-------+-------+------------------+
 *  |version| kind | sequenceNr | offset | index | count | a run of events' |
 *  |  = 1  |      |            |        |       |       | bytes            |
 *  +-------+------+------------+--------+-------+-------+------------------+
 *  kind: 0 change, 1 snapshot
 * </pre>
 *
 * <p>{@code offset} is where the writer believed the log to end. A fragment that lies anywhere else
 * was written by someone who had missed a record, and is void for writer and reader alike. That
 * makes each append a compare-and-set on the log, so two writers can never both extend one history.
 */
record Fragment(
    Entry.Kind kind, long sequenceNr, long offset, int index, int count, ByteBuffer bytes) {
  static final int MAX_BYTES = 512 * 1024;

  private static final byte VERSION = 1;
  private static final int HEADER_BYTES = 26;

  static int countOf(Entry entry) {
    return Math.max(1, (entry.events().remaining() + MAX_BYTES - 1) / MAX_BYTES);
  }

  static Fragment of(Entry entry, int index, long offset) {
    int from = index * MAX_BYTES;
    var bytes = entry.events().slice(from, Math.min(MAX_BYTES, entry.events().remaining() - from));
    return new Fragment(entry.kind(), entry.sequenceNr(), offset, index, countOf(entry), bytes);
  }

  static Fragment decode(ByteBuffer value) throws IOException {
    if (value.remaining() < HEADER_BYTES) {
      throw new IOException("a record is too short");
    }
    byte version = value.get();
    if (version != VERSION) {
      throw new IOException(
          "a record has format version " + version + ", and this release reads " + VERSION);
    }
    byte kind = value.get();
    if (kind != 0 && kind != 1) {
      throw new IOException("a record is of the unknown kind " + kind);
    }
    return new Fragment(
        kind == 0 ? Entry.Kind.CHANGE : Entry.Kind.SNAPSHOT,
        value.getLong(),
        value.getLong(),
        value.getInt(),
        value.getInt(),
        value.slice());
  }

  byte[] encode() {
    return ByteBuffer.allocate(HEADER_BYTES + bytes.remaining())
        .put(VERSION)
        .put((byte) (kind == Entry.Kind.CHANGE ? 0 : 1))
        .putLong(sequenceNr)
        .putLong(offset)
        .putInt(index)
        .putInt(count)
        .put(bytes.duplicate())
        .array();
  }

  boolean isLast() {
    return index == count - 1;
  }
}
