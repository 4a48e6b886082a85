package dev.suvanto.persistence.log;

import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * The wrapping of a log's small files.
 *
 * <pre>
 * version 4, body, CRC-32C of both 4
 * </pre>
 */
public final class Checksummed {
  private static final int VERSION = 1;

  public interface Body {
    void writeTo(DataOutput out) throws IOException;
  }

  private Checksummed() {}

  public static byte[] wrap(Body body) throws IOException {
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    out.writeInt(VERSION);
    body.writeTo(out);
    out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
    return bytes.toByteArray();
  }

  /** The body, unless the file is damaged. */
  public static Optional<ByteBuffer> unwrap(byte[] bytes) {
    int end = bytes.length - Integer.BYTES;
    var in = ByteBuffer.wrap(bytes);
    return end >= Integer.BYTES && in.getInt(end) == checksum(bytes, end) && in.getInt() == VERSION
        ? Optional.of(in.limit(end))
        : Optional.empty();
  }

  static int checksum(byte[] bytes, int length) {
    var crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
