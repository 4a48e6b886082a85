package dev.suvanto.codec;

import java.util.List;
import java.util.function.Function;

/** See {@link Codec#map}. */
record MappedCodec<S, T>(
    Codec<S> stored,
    Function<? super S, ? extends T> fromStored,
    Function<? super T, ? extends S> toStored)
    implements Codec<T> {

  @Override
  public byte[] encode(T value) {
    return stored.encode(apply(toStored, value, "encoding"));
  }

  @Override
  public T decode(byte[] data, int start, int length) {
    return apply(fromStored, stored.decode(data, start, length), "decoding");
  }

  private <A, B> B apply(Function<? super A, ? extends B> function, A argument, String role) {
    B result;
    try {
      result = function.apply(argument);
    } catch (RuntimeException e) {
      throw new CodecException("The " + role + " function of " + this + " failed: " + e, e);
    }
    if (result == null) {
      // Passed on, it would be taken for a tombstone.
      throw new CodecException("The " + role + " function of " + this + " returned null.");
    }
    return result;
  }

  @Override
  public boolean canonical() {
    return stored.canonical();
  }

  @Override
  public List<Shape> shapes() {
    return stored.shapes();
  }

  @Override
  public Codec<T> reading(Shapes shapes) {
    return new MappedCodec<>(stored.reading(shapes), fromStored, toStored);
  }

  @Override
  public int compare(byte[] left, byte[] right) {
    return stored.compare(left, right);
  }

  @Override
  public String toString() {
    return "mapped(" + stored + ")";
  }
}
