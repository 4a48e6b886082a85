package dev.suvanto.actors.catalog.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** Reads what an {@link Encoder} wrote, from bytes whose checksum has been checked. */
public final class Decoder {
  private final ByteBuffer buffer;

  public Decoder(byte[] bytes) {
    buffer = ByteBuffer.wrap(bytes);
  }

  public int int8() {
    return buffer.get();
  }

  public boolean flag() {
    return int8() != 0;
  }

  public int int32() {
    return buffer.getInt();
  }

  public long int64() {
    return buffer.getLong();
  }

  public UUID uuid() {
    return new UUID(int64(), int64());
  }

  public byte[] bytes() {
    var bytes = new byte[count()];
    buffer.get(bytes);
    return bytes;
  }

  public String text() {
    return new String(bytes(), UTF_8);
  }

  /** A 32-bit count, then that many items. */
  public <T> List<T> list(Function<Decoder, T> item) {
    var items = new ArrayList<T>();
    for (int left = count(); left > 0; left--) {
      items.add(item.apply(this));
    }
    return items;
  }

  /** A length or a count of things that take at least a byte each. */
  public int count() {
    int count = int32();
    if (count < 0 || count > buffer.remaining()) {
      throw new IllegalArgumentException(
          "A count of " + count + " has only " + buffer.remaining() + " bytes after it");
    }
    return count;
  }
}
