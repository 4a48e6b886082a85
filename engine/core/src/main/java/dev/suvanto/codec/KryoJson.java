package dev.suvanto.codec;

import dev.suvanto.codec.binary.JsonView;

/** Shows values stored by {@link Codec#kryo} as JSON, without their classes. Thread-safe. */
public final class KryoJson {
  private final JsonView view;

  /** Keep the instance: it remembers the shapes that it has parsed. */
  public KryoJson(Shapes shapes) {
    view = new JsonView(shapes);
  }

  /** Whether the bytes start as a Kryo value of one of the shapes. UTF-8 text never does. */
  public boolean recognizes(byte[] value) {
    return view.recognizes(value);
  }

  /**
   * The value as one line of JSON. Numbers are exact, times are ISO 8601, and bytes are Base64. A
   * sealed type's object names its subtype in {@code "@type"}. A map whose keys are not scalars is
   * an array of {@code key} and {@code value} objects.
   *
   * @throws CodecException if the bytes are not recognized, or are damaged
   */
  public String toJson(byte[] value) {
    return view.toJson(value);
  }
}
