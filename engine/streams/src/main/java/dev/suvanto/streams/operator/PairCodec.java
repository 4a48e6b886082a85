package dev.suvanto.streams.operator;

import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.Shape;
import dev.suvanto.codec.Shapes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/**
 * Version 1. A pair with no second value is a prefix of every pair with the same first value.
 *
 * <pre>
 * 0         1                            5
 * | version | first's length, -1 if null | first | if there is a second: 0x01, second |
 * </pre>
 */
record PairCodec<A, B>(Codec<A> first, Codec<B> second) implements Codec<Pair<A, B>> {
  private static final byte VERSION = 1;
  private static final int HEADER_BYTES = 5;
  private static final byte[] NOTHING = {};

  @Override
  public byte[] encode(Pair<A, B> pair) {
    byte[] head = pair.first() == null ? NOTHING : first.encode(pair.first());
    byte[] tail = pair.second() == null ? null : second.encode(pair.second());
    var out =
        ByteBuffer.allocate(HEADER_BYTES + head.length + (tail == null ? 0 : 1 + tail.length));
    out.put(VERSION).putInt(pair.first() == null ? -1 : head.length).put(head);
    if (tail != null) {
      out.put((byte) 1).put(tail);
    }
    return out.array();
  }

  @Override
  public Pair<A, B> decode(byte[] data, int start, int length) {
    boolean known = length >= HEADER_BYTES && data[start] == VERSION;
    int headBytes = known ? ByteBuffer.wrap(data).getInt(start + 1) : 0;
    if (!known || headBytes < -1 || headBytes > length - HEADER_BYTES) {
      throw new CodecException("The data is damaged, or was not written by this kind of step.");
    }
    int tail = start + HEADER_BYTES + Math.max(0, headBytes);
    int end = start + length;
    return new Pair<>(
        headBytes < 0 ? null : first.decode(data, start + HEADER_BYTES, headBytes),
        tail == end ? null : second.decode(data, tail + 1, end - tail - 1));
  }

  @Override
  public boolean canonical() {
    return first.canonical() && second.canonical();
  }

  @Override
  public List<Shape> shapes() {
    return Stream.concat(first.shapes().stream(), second.shapes().stream()).distinct().toList();
  }

  @Override
  public Codec<Pair<A, B>> reading(Shapes stored) {
    return new PairCodec<>(first.reading(stored), second.reading(stored));
  }

  @Override
  public String toString() {
    return "pair(" + first + ", " + second + ")";
  }
}
