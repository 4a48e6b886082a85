package dev.suvanto.engine.store;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A key, its value and a number kept beside them, as ranges of one of a store's arrays. Holding it
 * holds that whole array.
 *
 * <pre>
 * short   key length: 1 | value length: 1                | key | value | stamp: 8
 * long    0xff          | key length: 4, value length: 4 | key | value | stamp: 8
 * </pre>
 */
public final class PackedEntry {
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int LONG_FORM = 0xff;
  private static final int SHORT_HEADER_BYTES = 2;
  private static final int LONG_HEADER_BYTES = 9;

  private final byte[] array;
  private final int keyStart;
  private final int keyLength;
  private final int valueLength;

  PackedEntry(byte[] array, int start) {
    int first = array[start] & 0xff;
    boolean isShort = first != LONG_FORM;
    this.array = array;
    keyStart = start + (isShort ? SHORT_HEADER_BYTES : LONG_HEADER_BYTES);
    keyLength = isShort ? first : (int) INT.get(array, start + 1);
    valueLength = isShort ? array[start + 1] & 0xff : (int) INT.get(array, start + 5);
  }

  static int sizeOf(int keyLength, int valueLength) {
    int header = isShort(keyLength, valueLength) ? SHORT_HEADER_BYTES : LONG_HEADER_BYTES;
    return header + keyLength + valueLength + Long.BYTES;
  }

  static void write(
      byte[] array,
      int start,
      byte[] data,
      int keyStart,
      int keyLength,
      int valueStart,
      int valueLength,
      long stamp) {
    int at = start;
    if (isShort(keyLength, valueLength)) {
      array[at] = (byte) keyLength;
      array[at + 1] = (byte) valueLength;
      at += SHORT_HEADER_BYTES;
    } else {
      array[at] = (byte) LONG_FORM;
      INT.set(array, at + 1, keyLength);
      INT.set(array, at + 5, valueLength);
      at += LONG_HEADER_BYTES;
    }
    System.arraycopy(data, keyStart, array, at, keyLength);
    System.arraycopy(data, valueStart, array, at + keyLength, valueLength);
    LONG.set(array, at + keyLength + valueLength, stamp);
  }

  private static boolean isShort(int keyLength, int valueLength) {
    return keyLength < LONG_FORM && valueLength <= 0xff;
  }

  /** Not to be written to. */
  public byte[] array() {
    return array;
  }

  public int keyStart() {
    return keyStart;
  }

  public int keyLength() {
    return keyLength;
  }

  public int valueStart() {
    return keyStart + keyLength;
  }

  public int valueLength() {
    return valueLength;
  }

  public long stamp() {
    return (long) LONG.get(array, valueStart() + valueLength);
  }

  public byte[] copyKey() {
    return Arrays.copyOfRange(array, keyStart, keyStart + keyLength);
  }

  int sizeBytes() {
    return sizeOf(keyLength, valueLength);
  }

  boolean hasKey(byte[] data, int start, int length) {
    return Arrays.equals(array, keyStart, keyStart + keyLength, data, start, start + length);
  }
}
