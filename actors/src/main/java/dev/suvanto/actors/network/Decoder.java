package dev.suvanto.actors.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.batch.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** Reads what an {@link Encoder} wrote. Anything else ends in a {@link RuntimeException}. */
public final class Decoder {
  private final ByteBuffer buffer;
  private final Iterator<byte[]> batches;

  public Decoder(byte[] bytes) {
    this(List.of(bytes));
  }

  /** Reads the fields, then the batches, as {@link Encoder#parts} gave them. */
  Decoder(List<byte[]> parts) {
    batches = parts.iterator();
    buffer = ByteBuffer.wrap(batches.next());
  }

  /** Reads a copy of what has been written, batches included, as a receiver would. */
  public static Decoder of(Encoder written) {
    var parts = new ArrayList<byte[]>();
    for (var part : written.parts()) {
      var copy = new byte[part.remaining()];
      part.get(copy);
      parts.add(copy);
    }
    return new Decoder(parts);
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

  public <T> Optional<T> optional(Function<Decoder, T> item) {
    return flag() ? Optional.of(item.apply(this)) : Optional.empty();
  }

  public <E extends Enum<E>> E constant(Class<E> type) {
    return Enum.valueOf(type, text());
  }

  public NodeAddress address() {
    return new NodeAddress(text(), int32());
  }

  public Fault fault() {
    return new Fault(constant(Fault.Kind.class), text());
  }

  /** A batch whose checksum is right, in an array of its own that the caller may keep. */
  public Batch batch() {
    buffer.get();
    byte[] bytes = batches.next();
    return Batch.checked(bytes, 0, bytes.length);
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
