package dev.suvanto.codec.binary;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.KryoBufferUnderflowException;
import com.esotericsoftware.kryo.io.Output;
import dev.suvanto.codec.CodecException;

/**
 * The bytes of a Kryo value, version 1, and their limits. Names and types are in the {@link
 * Schema}, so a value holds only data.
 *
 * <pre>
 * 0      1         2                           10
 * | 0xF9 | version | shape hash, little-endian | the value, by its form |
 *
 * scalar              as {@link Scalar} says
 * nullable, optional  0, or 1 and the value
 * list, map           varint (size * 4 + flavour), then each element, or each key and value
 * class               each field, in the schema's order
 * enum                varint index of the constant
 * sealed              varint index of the subtype, then the value
 * </pre>
 *
 * No UTF-8 text holds 0xF9, so text and JSON are never taken for such a value.
 */
final class Wire {
  /** Objects and collections inside one another. It keeps recursion well within a stack. */
  static final int MAX_DEPTH = 256;

  /** Stops a graph that shares its parts from unfolding until memory runs out. */
  static final int MAX_VALUE_BYTES = 64 << 20;

  static final int HEADER_BYTES = 10;

  private static final byte MAGIC = (byte) 0xF9;
  private static final byte VERSION = 1;

  private Wire() {}

  /** What a collection's declared type may leave open, yet a reader needs to rebuild it. */
  enum Flavour {
    PLAIN(0),
    SET(1),
    DESCENDING(2);

    private final int code;

    Flavour(int code) {
      this.code = code;
    }
  }

  /** The start of a list or a map. */
  record Count(int size, Flavour flavour) {
    /** Nested collections may each claim all the remaining bytes, so few are believed at once. */
    private static final int MAX_PRESIZE = 1024;

    int presize() {
      return Math.min(size, MAX_PRESIZE);
    }
  }

  static boolean hasHeader(byte[] data, int start, int length) {
    return length >= HEADER_BYTES && data[start] == MAGIC && data[start + 1] == VERSION;
  }

  /** One value being written. */
  static final class Out extends Output {
    private static final int FIRST_BUFFER_BYTES = 128;

    private int depth;

    Out(long hash) {
      super(FIRST_BUFFER_BYTES, MAX_VALUE_BYTES);
      writeByte(MAGIC);
      writeByte(VERSION);
      writeLong(hash);
    }

    void enter(String where) {
      if (++depth > MAX_DEPTH) {
        throw new CodecException(
            ("%s refers back to itself, or is nested more than %d levels deep, so it cannot be"
                    + " stored. Make the back reference transient, or flatten the value.")
                .formatted(where, MAX_DEPTH));
      }
    }

    void leave() {
      depth--;
    }

    void writeCount(int size, Flavour flavour) {
      writeVarLong((long) size << 2 | flavour.code, true);
    }
  }

  /** One value being read. */
  static final class In extends Input {
    private int depth;

    In(byte[] data, int start, int length) {
      super(data, start, length);
    }

    long readHeader() {
      if (!hasHeader(buffer, position, limit - position)) {
        throw new CodecException(
            limit - position >= HEADER_BYTES && buffer[position] == MAGIC
                ? "The data is in Kryo format %d, and this release reads only %d. Upgrade Suvanto."
                    .formatted(buffer[position + 1] & 0xFF, VERSION)
                : "The data is not a Kryo value. Read it with the codec that wrote it.");
      }
      position += 2;
      return readLong();
    }

    /** Kryo's own would try to compact the array, which belongs to the engine. */
    @Override
    protected int require(int required) {
      if (limit - position < required) {
        throw new KryoBufferUnderflowException("it ends early");
      }
      return limit - position;
    }

    void enter() {
      if (++depth > MAX_DEPTH) {
        throw damaged("it is nested more than " + MAX_DEPTH + " levels deep");
      }
    }

    void leave() {
      depth--;
    }

    boolean readFlag() {
      byte flag = readByte();
      if (flag != 0 && flag != 1) {
        throw damaged("a flag is " + flag);
      }
      return flag == 1;
    }

    int readIndex(int choices) {
      int index = readVarInt(true);
      if (index < 0 || index >= choices) {
        throw damaged("it picks number " + index + " of " + choices + " choices");
      }
      return index;
    }

    Count readCount() {
      long count = readVarLong(true);
      long size = count >>> 2;
      if (size > limit - position) {
        throw damaged("it claims " + size + " elements in " + (limit - position) + " bytes");
      }
      return new Count(
          (int) size,
          switch ((int) count & 3) {
            case 0 -> Flavour.PLAIN;
            case 1 -> Flavour.SET;
            case 2 -> Flavour.DESCENDING;
            default -> throw damaged("a collection is of no known kind");
          });
    }

    void requireEnd() {
      if (position != limit) {
        throw damaged((limit - position) + " bytes follow its end");
      }
    }
  }

  static CodecException damaged(String cause) {
    return new CodecException("The Kryo value is damaged: " + cause + ".");
  }

  /** Gives whatever a read threw as the one exception that codecs promise. */
  static CodecException unreadable(String subject, RuntimeException cause) {
    if (cause instanceof CodecException explained) {
      return explained;
    }
    return cause instanceof KryoBufferUnderflowException
        ? damaged("it ends early")
        : new CodecException(subject + " cannot be decoded: " + cause, cause);
  }
}
