package dev.suvanto.streams.state;

import dev.suvanto.codec.Codec;
import java.util.Arrays;
import java.util.Locale;

/** The bytes that a codec stores, whichever class it maps them to. */
public enum Format {
  BYTES,
  UTF8,
  INT32,
  INT64,
  FLOAT64,
  UUID,
  KEY,
  JSON,
  KRYO,
  /** Any codec that {@link Codec} did not make. */
  CUSTOM;

  /**
   * The format of a codec, to compare with what a pipeline's graph gives for a store. A mapped
   * codec has that of the codec beneath it.
   */
  public static Format of(Codec<?> codec) {
    if (!codec.getClass().getPackageName().startsWith(Codec.class.getPackageName())) {
      return CUSTOM;
    }
    // These codecs name themselves, as in "mapped(kryo(Order))".
    String name = codec.toString().replace("mapped(", "").replaceFirst("[()].*", "");
    return Arrays.stream(values())
        .filter(format -> name.equals(format.toString()))
        .findFirst()
        .orElse(CUSTOM);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
