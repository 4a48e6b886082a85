package dev.suvanto.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;

/** Values on their way through codecs. */
final class Trips {
  private Trips() {}

  /**
   * Decodes from the middle of a larger array, as the engine does, and checks that it is intact.
   */
  static <T> T decode(Codec<T> codec, byte[] bytes) {
    byte[] padded = new byte[bytes.length + 20];
    Arrays.fill(padded, (byte) 1);
    System.arraycopy(bytes, 0, padded, 3, bytes.length);
    byte[] before = padded.clone();
    try {
      return codec.decode(padded, 3, bytes.length);
    } finally {
      assertThat(Arrays.mismatch(padded, before)).isEqualTo(-1);
    }
  }

  static <T> T roundTrip(Codec<T> codec, T value) {
    return decode(codec, codec.encode(value));
  }

  /** Stores a value as its own class, and reads it as another. */
  @SuppressWarnings("unchecked")
  static <A, B> B evolve(A value, Class<B> to) {
    return evolve(value, (Class<A>) value.getClass(), to);
  }

  static <A, B> B evolve(A value, Class<A> from, Class<B> to) {
    Codec<A> writer = Codec.kryo(from);
    return decode(Codec.kryo(to).reading(shapesOf(writer)), writer.encode(value));
  }

  static Shapes shapesOf(Codec<?> codec) {
    return hash -> codec.shapes().stream().filter(shape -> shape.hash() == hash).findFirst();
  }

  static void assertRefused(Runnable action, String... words) {
    assertThatThrownBy(action::run)
        .isInstanceOf(CodecException.class)
        .hasMessageContainingAll(words);
  }
}
