package dev.suvanto.kafka.connection;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Readable;

/**
 * Gives Kafka's generated parsers the fields of one frame, within the limits. Every run of bytes is
 * copied to an array of its own, so a batch that a log keeps does not keep its frame too.
 */
final class FieldReader implements Readable {
  private final Readable frame;
  private final Limits limits;
  private int fields;
  private int lastCount;

  FieldReader(ByteBuf frame, Limits limits) {
    this.frame = new ByteBufferAccessor(frame.nioBuffer());
    this.limits = limits;
  }

  private Readable field() {
    // A number that another field follows, such as a correlation id, was no length of a list.
    lastCount = 0;
    if (++fields > limits.maxRequestFields()) {
      throw new BadFrameException(
          "a request has more than %s fields (suvanto.kafka.max-request-fields)"
              .formatted(limits.maxRequestFields()));
    }
    return frame;
  }

  /** A parser asks this once it has read the length of a list, and before it makes the list. */
  @Override
  public int remaining() {
    if (lastCount > limits.maxListLength()) {
      throw new BadFrameException(
          "a request has a list of %s entries, and the limit is %s (suvanto.kafka.max-list-length)"
              .formatted(lastCount, limits.maxListLength()));
    }
    return frame.remaining();
  }

  @Override
  public int readInt() {
    lastCount = field().readInt();
    return lastCount;
  }

  @Override
  public int readUnsignedVarint() {
    int value = field().readUnsignedVarint();
    lastCount = value - 1;
    return value;
  }

  @Override
  public byte readByte() {
    return field().readByte();
  }

  @Override
  public short readShort() {
    return field().readShort();
  }

  @Override
  public long readLong() {
    return field().readLong();
  }

  @Override
  public double readDouble() {
    return field().readDouble();
  }

  @Override
  public byte[] readArray(int length) {
    return field().readArray(length);
  }

  @Override
  public ByteBuffer readByteBuffer(int length) {
    return ByteBuffer.wrap(readArray(length));
  }

  @Override
  public int readVarint() {
    return field().readVarint();
  }

  @Override
  public long readVarlong() {
    return field().readVarlong();
  }

  @Override
  public Readable slice() {
    return frame.slice();
  }
}
