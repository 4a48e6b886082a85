package dev.suvanto.actors.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.batch.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;

/**
 * Writes the big-endian fields of messages and of the catalog's files. {@link Decoder} reads them.
 */
public final class Encoder {
  private final List<ByteBuffer> batches = new ArrayList<>();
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

  /** A 32-bit count, then the items. */
  public <T> Encoder list(Collection<? extends T> items, BiConsumer<Encoder, T> item) {
    int32(items.size());
    items.forEach(each -> item.accept(this, each));
    return this;
  }

  /** A flag, then the value if there is one. */
  public <T> Encoder optional(Optional<T> value, BiConsumer<Encoder, T> item) {
    flag(value.isPresent());
    value.ifPresent(present -> item.accept(this, present));
    return this;
  }

  /** By its name, so that an enum's constants can be added to and reordered. */
  public Encoder constant(Enum<?> value) {
    return text(value.name());
  }

  public Encoder address(NodeAddress value) {
    return text(value.host()).int32(value.port());
  }

  /** Its kind and message. The cause stays behind. */
  public Encoder fault(Fault value) {
    return constant(value.kind()).text(String.valueOf(value.getMessage()));
  }

  /** For messages only. The batch is not copied: it travels beside the fields. */
  public Encoder batch(Batch value) {
    batches.add(ByteBuffer.wrap(value.array(), value.start(), value.sizeBytes()));
    // The byte keeps true that every item of a list takes room among the fields.
    return int8(0);
  }

  /** The size of the fields, without batches. */
  public int sizeBytes() {
    return buffer.position();
  }

  /** The fields, then each batch. */
  List<ByteBuffer> parts() {
    var parts = new ArrayList<ByteBuffer>(1 + batches.size());
    parts.add(buffer.duplicate().flip());
    batches.forEach(batch -> parts.add(batch.duplicate()));
    return parts;
  }

  public byte[] toBytes() {
    if (!batches.isEmpty()) {
      throw new IllegalStateException("Batches can only be sent, not turned into one array");
    }
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = ByteBuffer.allocate(2 * buffer.position() + bytes).put(buffer.flip());
    }
    return buffer;
  }
}
