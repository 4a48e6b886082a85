package dev.suvanto.codec.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.io.Output;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.Shape;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * See {@link Codec#key}. Unsigned byte order is the order of the components. Version 1:
 *
 * <pre>
 * 0      1         2                              6
 * | 0xFA | version | CRC-32 of the record's spelling | each component, as {@link KeyPart} says |
 * </pre>
 *
 * The spelling has the components' names and kinds, and no class's name. It is what makes a key of
 * a changed record fail, where two components of one type would otherwise swap unnoticed.
 */
public final class KeyCodec<T> implements Codec<T> {
  private static final int MAGIC_AND_VERSION = 0xFA01;
  static final int HEADER_BYTES = 6;
  private static final int FIRST_BUFFER_BYTES = 64;

  private final Class<T> type;
  private final KeyPart root;
  private final byte[] header;

  public KeyCodec(Class<T> type) {
    this.type = type;
    root = KeyPart.of(JavaType.of(type));
    var checksum = new CRC32();
    checksum.update(root.spelling().getBytes(UTF_8));
    header =
        ByteBuffer.allocate(HEADER_BYTES)
            .putShort((short) MAGIC_AND_VERSION)
            .putInt((int) checksum.getValue())
            .array();
  }

  /** The spelling lets a key be shown without its class. Nothing else reads it. */
  @Override
  public List<Shape> shapes() {
    return List.of(new Shape(shapeHashOf(header), root.spelling()));
  }

  /** The header, as a number. */
  static long shapeHashOf(byte[] key) {
    return new BigInteger(1, key, 0, HEADER_BYTES).longValue();
  }

  @Override
  public byte[] encode(T value) {
    var out = new Output(FIRST_BUFFER_BYTES, -1);
    out.writeBytes(header);
    root.writer().accept(out, value);
    return out.toBytes();
  }

  @Override
  public T decode(byte[] data, int start, int length) {
    if (length < HEADER_BYTES
        || !Arrays.equals(data, start, start + HEADER_BYTES, header, 0, HEADER_BYTES)) {
      throw new CodecException(
          ("The key was not stored as %s%s. A key's components cannot change: read it with the"
                  + " codec that wrote it, and copy the records to a new topic.")
              .formatted(type.getSimpleName(), root.spelling()));
    }
    var in = ByteBuffer.wrap(data, start + HEADER_BYTES, length - HEADER_BYTES);
    Object value;
    try {
      value = root.reader().apply(in);
    } catch (BufferUnderflowException e) {
      throw new CodecException("The key is damaged: it ends early.", e);
    } catch (RuntimeException e) {
      throw Wire.unreadable("The key", e);
    }
    if (in.hasRemaining()) {
      throw new CodecException("The key is damaged: " + in.remaining() + " bytes follow its end.");
    }
    return type.cast(value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyCodec<?> that && type == that.type;
  }

  @Override
  public int hashCode() {
    return type.getName().hashCode();
  }

  @Override
  public String toString() {
    return "key(" + type.getName() + ")";
  }
}
