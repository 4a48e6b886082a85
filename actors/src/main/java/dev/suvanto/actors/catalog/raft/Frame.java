package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.fault.Fault;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The unit that is written whole or not at all. Format version 1:
 *
 * <pre>
 *  0  int32  CRC-32C of all that follows
 *  4  int8   format version
 *  5  int64  generation, from 1
 * 13  int32  length of the payload
 * 17         payload
 * </pre>
 */
final class Frame {
  static final int HEADER_BYTES = 17;

  private static final byte FORMAT = 1;
  private static final int VERSION = 4;
  private static final int GENERATION = 5;
  private static final int LENGTH = 13;

  final long generation;
  final byte[] payload;

  Frame(long generation, byte[] payload) {
    this.generation = generation;
    this.payload = payload;
  }

  /** The frame at this place of a file, or null if no sound one is there. */
  static @Nullable Frame at(byte[] file, int position, String location) {
    int room = file.length - position - HEADER_BYTES;
    if (room < 0) {
      return null;
    }
    var bytes = ByteBuffer.wrap(file);
    int length = bytes.getInt(position + LENGTH);
    if (length < 0 || length > room || bytes.getInt(position) != crc(file, position, length)) {
      return null;
    }
    if (file[position + VERSION] != FORMAT) {
      throw new Fault(
          Fault.Kind.CONFLICT,
          "The catalog file %s has format %s, and this version of Suvanto reads format %s. Nothing was changed. Open it with the version that wrote it."
              .formatted(location, file[position + VERSION], FORMAT));
    }
    int start = position + HEADER_BYTES;
    return new Frame(
        bytes.getLong(position + GENERATION), Arrays.copyOfRange(file, start, start + length));
  }

  int sizeBytes() {
    return HEADER_BYTES + payload.length;
  }

  byte[] toBytes() {
    var bytes = ByteBuffer.allocate(sizeBytes());
    bytes.putInt(0).put(FORMAT).putLong(generation).putInt(payload.length).put(payload);
    return bytes.putInt(0, crc(bytes.array(), 0, payload.length)).array();
  }

  private static int crc(byte[] file, int position, int length) {
    var crc = new CRC32C();
    crc.update(file, position + VERSION, HEADER_BYTES - VERSION + length);
    return (int) crc.getValue();
  }
}
