package dev.suvanto.actors.catalog.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/** Writes the big-endian fields of the catalog's formats. {@link Decoder} reads them. */
public final class Encoder {
  private ByteBuffer buffer = ByteBuffer.allocate(256);

  public Encoder int8(int value) {
    room(Byte.BYTES).put((byte) value);
    return this;
  }

  public Encoder flag(boolean value) {
    return int8(value ? 1 : 0);
  }

  public Encoder int32(int value) {
    room(Integer.BYTES).putInt(value);
    return this;
  }

  public Encoder int64(long value) {
    room(Long.BYTES).putLong(value);
    return this;
  }

  public Encoder uuid(UUID value) {
    return int64(value.getMostSignificantBits()).int64(value.getLeastSignificantBits());
  }

  /** A 32-bit length, then the bytes. */
  public Encoder bytes(byte[] value) {
    int32(value.length).room(value.length).put(value);
    return this;
  }

  /** UTF-8, as {@link #bytes}. */
  public Encoder text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  public int sizeBytes() {
    return buffer.position();
  }

  public byte[] toBytes() {
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = ByteBuffer.allocate(2 * buffer.position() + bytes).put(buffer.flip());
    }
    return buffer;
  }
}
