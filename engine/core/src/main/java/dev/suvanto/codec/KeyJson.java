package dev.suvanto.codec;

import dev.suvanto.codec.binary.KeyView;
import java.util.Optional;

/** Shows keys stored by {@link Codec#key} as JSON, without their classes. */
public final class KeyJson {
  private KeyJson() {}

  /** One line of JSON, or nothing unless the bytes are a whole key of one of the shapes. */
  public static Optional<String> of(byte[] key, Shapes shapes) {
    return KeyView.toJson(key, shapes);
  }
}
