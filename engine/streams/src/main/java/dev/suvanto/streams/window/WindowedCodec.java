package dev.suvanto.streams.window;

import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.Shape;
import dev.suvanto.codec.Shapes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Kafka's layout for a session's key, with big-endian times:
 *
 * <pre>
 * | the key's own bytes | end, 8 bytes | start, 8 bytes |
 * </pre>
 */
record WindowedCodec<K>(Codec<K> keys) implements Codec<Windowed<K>> {
  private static final int TIMES_BYTES = 2 * Long.BYTES;

  @Override
  public byte[] encode(Windowed<K> value) {
    byte[] key = keys.encode(value.key());
    byte[] bytes = Arrays.copyOf(key, key.length + TIMES_BYTES);
    ByteBuffer.wrap(bytes)
        .putLong(key.length, value.endMs())
        .putLong(key.length + Long.BYTES, value.startMs());
    return bytes;
  }

  @Override
  public Windowed<K> decode(byte[] data, int start, int length) {
    if (length < TIMES_BYTES) {
      throw new CodecException(
          "The data has %d bytes, too few for a window. Read it with the codec that wrote it."
              .formatted(length));
    }
    int times = start + length - TIMES_BYTES;
    var in = ByteBuffer.wrap(data);
    return new Windowed<>(
        keys.decode(data, start, times - start), in.getLong(times + Long.BYTES), in.getLong(times));
  }

  @Override
  public boolean canonical() {
    return keys.canonical();
  }

  @Override
  public List<Shape> shapes() {
    return keys.shapes();
  }

  @Override
  public Codec<Windowed<K>> reading(Shapes stored) {
    return new WindowedCodec<>(keys.reading(stored));
  }

  @Override
  public String toString() {
    return "windowed(" + keys + ")";
  }
}
