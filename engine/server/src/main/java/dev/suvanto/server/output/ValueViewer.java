package dev.suvanto.server.output;

import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.KryoJson;
import dev.suvanto.codec.Shapes;
import java.util.Arrays;
import java.util.Optional;

/** Reads any topic's values as JSON, without their classes. It never fails, and it cannot write. */
public final class ValueViewer implements Codec<Shown> {
  private final KryoJson kryo;

  public ValueViewer() {
    this(hash -> Optional.empty());
  }

  private ValueViewer(Shapes shapes) {
    kryo = new KryoJson(shapes);
  }

  @Override
  public Codec<Shown> reading(Shapes stored) {
    return new ValueViewer(stored);
  }

  @Override
  public Shown decode(byte[] data, int start, int length) {
    byte[] value = Arrays.copyOfRange(data, start, start + length);
    try {
      return kryo.recognizes(value) ? new Shown(kryo.toJson(value), false) : Shown.asValue(value);
    } catch (CodecException e) {
      return Shown.binary(value);
    }
  }

  @Override
  public byte[] encode(Shown value) {
    throw new UnsupportedOperationException("Values that were read for showing cannot be sent");
  }
}
