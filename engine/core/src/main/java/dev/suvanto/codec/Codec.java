package dev.suvanto.codec;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.suvanto.codec.binary.KeyCodec;
import dev.suvanto.codec.binary.KryoCodec;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/**
 * Turns a key or a value into bytes and back. Thread-safe. It is never given null.
 *
 * <p>The codecs made here are values: two made from the same arguments are equal. They throw {@link
 * CodecException} rather than store or return anything but the exact value.
 */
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

  /**
   * Orders two encoded keys, for a table's range reads: by unsigned bytes, unless the codec says
   * otherwise. It gives zero only for equal bytes.
   */
  default int compare(byte[] left, byte[] right) {
    return Arrays.compareUnsigned(left, right);
  }

  /**
   * A codec for another type that is stored as this one, such as an id that wraps a number. It has
   * this codec's order and shapes, and is canonical if this one is, so {@code toStored} must give
   * equal results for equal values.
   */
  default <U> Codec<U> map(
      Function<? super T, ? extends U> fromStored, Function<? super U, ? extends T> toStored) {
    return new MappedCodec<>(this, fromStored, toStored);
  }

  /**
   * A codec made of two thread-safe functions. To use it for keys, {@code encode} must give equal
   * bytes for equal values.
   */
  static <T> Codec<T> of(Function<? super T, byte[]> encode, Function<byte[], ? extends T> decode) {
    return bytes().map(decode, encode);
  }

  /** Bytes as they are. */
  static Codec<byte[]> bytes() {
    return BytesCodec.INSTANCE;
  }

  /**
   * Text as UTF-8, ordered by code point. Half a surrogate pair is refused when encoding, and
   * malformed UTF-8 when decoding.
   */
  static Codec<String> utf8() {
    return Utf8Codec.INSTANCE;
  }

  /** Four big-endian bytes, as Kafka's {@code IntegerSerializer} writes. Ordered numerically. */
  static Codec<Integer> int32() {
    return NumberCodec.Int32.INSTANCE;
  }

  /** Eight big-endian bytes, as Kafka's {@code LongSerializer} writes. Ordered numerically. */
  static Codec<Long> int64() {
    return NumberCodec.Int64.INSTANCE;
  }

  /** Eight bytes, as Kafka's {@code DoubleSerializer} writes. Ordered as {@link Double#compare}. */
  static Codec<Double> float64() {
    return NumberCodec.Float64.INSTANCE;
  }

  /** The 36 characters that Kafka's {@code UUIDSerializer} writes. Ordered as that text. */
  static Codec<UUID> uuid() {
    return UuidCodec.INSTANCE;
  }

  /**
   * JSON, by Jackson and its annotations. Unknown fields are ignored, numbers are exact, and times
   * are ISO 8601 text. Not canonical: for keys see {@link #key}.
   */
  static <T> Codec<T> json(Class<T> type) {
    return new JsonCodec<>(type);
  }

  /** As {@link #json(Class)}, for a generic type. */
  static <T> Codec<T> json(TypeReference<T> type) {
    return new JsonCodec<>(type.getType());
  }

  /**
   * Compact binary values that stay readable as their class changes; see {@code docs/codecs.md}.
   * Only types reachable from the declared one are ever instantiated. Not canonical, since a change
   * to the class changes the bytes: for keys see {@link #key}.
   *
   * @throws CodecException if a reachable field could hold any class, as an {@code Object} can
   */
  static <T> Codec<T> kryo(Class<T> type) {
    return KryoCodec.of(type);
  }

  /** As {@link #kryo(Class)}, for a generic type. */
  static <T> Codec<T> kryo(TypeReference<T> type) {
    return KryoCodec.of(type.getType());
  }

  /**
   * A record as a key, ordered by its components in turn. These may be text, whole numbers,
   * booleans, enums, {@code UUID}, {@code Instant}, {@code LocalDate} and such records; none may be
   * null. A key's bytes are its identity, so its components cannot be added, removed, renamed or
   * reordered: keys stored before such a change fail to decode.
   *
   * @throws CodecException if equal records could have different bytes
   */
  static <T extends Record> Codec<T> key(Class<T> type) {
    return new KeyCodec<>(type);
  }
}
