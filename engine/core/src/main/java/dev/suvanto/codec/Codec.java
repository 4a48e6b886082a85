package dev.suvanto.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/** Turns a key or a value into bytes and back. Thread-safe. It is never given null. */
public interface Codec<T> {
  /** The bytes of a value. The engine copies them before {@code send} returns. */
  byte[] encode(T value);

  /** The value in a range of an array. The array is the engine's: do not keep or change it. */
  T decode(byte[] data, int start, int length);

  /** Whether equal values always give equal bytes, as keys must. */
  default boolean canonical() {
    return true;
  }

  /** The shapes that the catalog must hold before a value from this codec is stored. */
  default List<Shape> shapes() {
    return List.of();
  }

  /** This codec, able to read values that were stored in the given engine's other shapes. */
  default Codec<T> reading(Shapes stored) {
    return this;
  }

  static Codec<byte[]> bytes() {
    return new Codec<>() {
      @Override
      public byte[] encode(byte[] value) {
        return value;
      }

      @Override
      public byte[] decode(byte[] data, int start, int length) {
        return Arrays.copyOfRange(data, start, start + length);
      }
    };
  }

  static Codec<String> utf8() {
    return new Codec<>() {
      @Override
      public byte[] encode(String value) {
        return value.getBytes(UTF_8);
      }

      @Override
      public String decode(byte[] data, int start, int length) {
        return new String(data, start, length, UTF_8);
      }
    };
  }
}
