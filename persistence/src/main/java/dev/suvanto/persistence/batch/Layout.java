package dev.suvanto.persistence.batch;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * Where the fields of a batch lie. Every number is big-endian.
 *
 * <pre>
 *  0 base offset     8    outside the CRC, so a log can assign it in place
 *  8 length          4    of everything after this field
 * 12 leader epoch    4    outside the CRC too
 * 16 magic           1    always 2
 * 17 CRC-32C         4    of everything after this field
 * 21 attributes      2    bits 0-2 compression, 4 transactional, 5 control, 6 delete horizon
 * 23 last delta      4    last offset, less the base offset
 * 27 base timestamp  8    the delete horizon when bit 6 is set
 * 35 max timestamp   8
 * 43 producer id     8
 * 51 producer epoch  2
 * 53 base sequence   4
 * 57 record count    4
 * 61 records              compressed as one block
 *
 * record = length, attributes (1 byte), timestamp delta, offset delta,
 *          key length, key, value length, value, header count, headers
 * header = name length, name, value length, value
 * </pre>
 *
 * Numbers inside a record are zigzag varints, and a length of -1 stands for null.
 */
final class Layout {
  static final int BASE_OFFSET = 0;
  static final int LENGTH = 8;
  static final int LEADER_EPOCH = 12;
  static final int MAGIC = 16;
  static final int CRC = 17;
  static final int ATTRIBUTES = 21;
  static final int LAST_OFFSET_DELTA = 23;
  static final int BASE_TIMESTAMP = 27;
  static final int MAX_TIMESTAMP = 35;
  static final int PRODUCER_ID = 43;
  static final int PRODUCER_EPOCH = 51;
  static final int BASE_SEQUENCE = 53;
  static final int RECORD_COUNT = 57;
  static final int RECORDS = 61;

  static final byte MAGIC_V2 = 2;
  static final int COMPRESSION_MASK = 0x07;
  static final int TRANSACTIONAL = 0x10;
  static final int CONTROL = 0x20;
  static final int DELETE_HORIZON = 0x40;
  static final int NULL_LENGTH = -1;

  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private Layout() {}

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.BIG_ENDIAN);
  }

  static short getShort(byte[] data, int at) {
    return (short) SHORTS.get(data, at);
  }

  static int getInt(byte[] data, int at) {
    return (int) INTS.get(data, at);
  }

  static long getLong(byte[] data, int at) {
    return (long) LONGS.get(data, at);
  }

  static void putShort(byte[] data, int at, short value) {
    SHORTS.set(data, at, value);
  }

  static void putInt(byte[] data, int at, int value) {
    INTS.set(data, at, value);
  }

  static void putLong(byte[] data, int at, long value) {
    LONGS.set(data, at, value);
  }

  static int checksum(byte[] data, int start, int sizeBytes) {
    var crc = new CRC32C();
    crc.update(data, start + ATTRIBUTES, sizeBytes - ATTRIBUTES);
    return (int) crc.getValue();
  }

  /** Writes the producer's fields and then the CRC, which completes a batch. */
  static void stamp(byte[] data, int sizeBytes, Origin origin) {
    putLong(data, PRODUCER_ID, origin.producerId());
    putShort(data, PRODUCER_EPOCH, origin.producerEpoch());
    putInt(data, BASE_SEQUENCE, origin.baseSequence());
    putInt(data, CRC, checksum(data, 0, sizeBytes));
  }

  static int varintSize(long value) {
    long zigzag = (value << 1) ^ (value >> 63);
    if ((zigzag >>> 7) == 0) {
      return 1;
    }
    return (zigzag >>> 14) == 0 ? 2 : (70 - Long.numberOfLeadingZeros(zigzag)) / 7;
  }

  /** Returns the position after the number. Most take one or two bytes, and no loop. */
  static int putVarint(byte[] data, int at, long value) {
    long zigzag = (value << 1) ^ (value >> 63);
    if ((zigzag >>> 7) == 0) {
      data[at] = (byte) zigzag;
      return at + 1;
    }
    if ((zigzag >>> 14) == 0) {
      putShort(data, at, (short) ((zigzag | 0x80) << 8 | zigzag >>> 7));
      return at + 2;
    }
    return putLongVarint(data, at, zigzag);
  }

  private static int putLongVarint(byte[] data, int at, long zigzag) {
    long rest = zigzag;
    int next = at;
    while ((rest & ~0x7fL) != 0) {
      data[next++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    data[next] = (byte) rest;
    return next + 1;
  }
}
