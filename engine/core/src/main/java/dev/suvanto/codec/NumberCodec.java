package dev.suvanto.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A big-endian number of a fixed width. */
abstract class NumberCodec<T extends Comparable<T>> implements Codec<T> {
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private final String name;
  private final int width;

  private NumberCodec(String name, int width) {
    this.name = name;
    this.width = width;
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.BIG_ENDIAN);
  }

  private static byte[] bytesOf(long value) {
    byte[] bytes = new byte[Long.BYTES];
    LONGS.set(bytes, 0, value);
    return bytes;
  }

  final void check(int length) {
    if (length != width) {
      throw new CodecException(
          "The data has %d bytes, but %s takes %d. Read it with the codec that wrote it."
              .formatted(length, name, width));
    }
  }

  @Override
  public final int compare(byte[] left, byte[] right) {
    int order = decode(left, 0, left.length).compareTo(decode(right, 0, right.length));
    // Another producer's NaN can have other bits, and is then another key.
    return order != 0 ? order : Arrays.compareUnsigned(left, right);
  }

  @Override
  public final String toString() {
    return name;
  }

  static final class Int32 extends NumberCodec<Integer> {
    static final Int32 INSTANCE = new Int32();

    private Int32() {
      super("int32", Integer.BYTES);
    }

    @Override
    public byte[] encode(Integer value) {
      byte[] bytes = new byte[Integer.BYTES];
      INTS.set(bytes, 0, (int) value);
      return bytes;
    }

    @Override
    public Integer decode(byte[] data, int start, int length) {
      check(length);
      return (int) INTS.get(data, start);
    }
  }

  static final class Int64 extends NumberCodec<Long> {
    static final Int64 INSTANCE = new Int64();

    private Int64() {
      super("int64", Long.BYTES);
    }

    @Override
    public byte[] encode(Long value) {
      return bytesOf(value);
    }

    @Override
    public Long decode(byte[] data, int start, int length) {
      check(length);
      return (long) LONGS.get(data, start);
    }
  }

  static final class Float64 extends NumberCodec<Double> {
    static final Float64 INSTANCE = new Float64();

    private Float64() {
      super("float64", Double.BYTES);
    }

    @Override
    public byte[] encode(Double value) {
      // This gives every NaN the same bits.
      return bytesOf(Double.doubleToLongBits(value));
    }

    @Override
    public Double decode(byte[] data, int start, int length) {
      check(length);
      return Double.longBitsToDouble((long) LONGS.get(data, start));
    }
  }
}
