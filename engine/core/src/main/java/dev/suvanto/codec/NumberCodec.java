package dev.suvanto.codec;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A big-endian number of a fixed width. */
abstract class NumberCodec<T extends Comparable<T>> implements Codec<T> {
  private final String name;
  private final int width;

  private NumberCodec(String name, int width) {
    this.name = name;
    this.width = width;
  }

  final ByteBuffer checked(byte[] data, int start, int length) {
    if (length != width) {
      throw new CodecException(
          "The data has %d bytes, but %s takes %d. Read it with the codec that wrote it."
              .formatted(length, name, width));
    }
    return ByteBuffer.wrap(data, start, length);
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
      return ByteBuffer.allocate(Integer.BYTES).putInt(value).array();
    }

    @Override
    public Integer decode(byte[] data, int start, int length) {
      return checked(data, start, length).getInt();
    }
  }

  static final class Int64 extends NumberCodec<Long> {
    static final Int64 INSTANCE = new Int64();

    private Int64() {
      super("int64", Long.BYTES);
    }

    @Override
    public byte[] encode(Long value) {
      return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
    }

    @Override
    public Long decode(byte[] data, int start, int length) {
      return checked(data, start, length).getLong();
    }
  }

  static final class Float64 extends NumberCodec<Double> {
    static final Float64 INSTANCE = new Float64();

    private Float64() {
      super("float64", Double.BYTES);
    }

    @Override
    public byte[] encode(Double value) {
      // Unlike putDouble, this gives every NaN the same bits.
      return ByteBuffer.allocate(Double.BYTES).putLong(Double.doubleToLongBits(value)).array();
    }

    @Override
    public Double decode(byte[] data, int start, int length) {
      return checked(data, start, length).getDouble();
    }
  }
}
