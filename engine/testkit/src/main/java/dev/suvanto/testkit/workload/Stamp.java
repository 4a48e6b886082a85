package dev.suvanto.testkit.workload;

import dev.suvanto.Entry;
import dev.suvanto.Header;
import dev.suvanto.Outgoing;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Makes records that name their write, and tells from one that is read which write it is. A value
 * is that id, the timestamp and a filling that follows from them, so no altered byte goes unseen. A
 * tombstone has the same in a header.
 */
final class Stamp {
  /** No write has this id, so the checker reports the record as one that was never sent. */
  static final long ALTERED = -1;

  private static final String HEADER = "write";
  private static final int BYTES = 2 * Long.BYTES;

  private Stamp() {}

  static Outgoing<String, byte[]> record(long write, String key, long timestampMs, int sizeBytes) {
    return Outgoing.of(key, bytes(write, timestampMs, sizeBytes))
        .at(Instant.ofEpochMilli(timestampMs));
  }

  static Outgoing<String, byte[]> tombstone(long write, String key, long timestampMs) {
    return Outgoing.<String, byte[]>of(key, null)
        .at(Instant.ofEpochMilli(timestampMs))
        .header(new Header(HEADER, bytes(write, timestampMs, BYTES)));
  }

  static long writeOf(Entry<String, byte[]> entry) {
    var bytes =
        entry.value() != null
            ? entry.value()
            : entry.header(HEADER).map(header -> header.value()).orElse(new byte[0]);
    long write = writeOf(bytes);
    return write != ALTERED && ByteBuffer.wrap(bytes).getLong(Long.BYTES) == entry.timestampMs()
        ? write
        : ALTERED;
  }

  static long writeOf(byte[] value) {
    if (value.length < BYTES) {
      return ALTERED;
    }
    var fields = ByteBuffer.wrap(value);
    long write = fields.getLong();
    return Arrays.equals(value, bytes(write, fields.getLong(), value.length)) ? write : ALTERED;
  }

  /** Half of each filling byte is chance, so that compression has something to gain. */
  private static byte[] bytes(long write, long timestampMs, int sizeBytes) {
    var bytes = new byte[Math.max(sizeBytes, BYTES)];
    new SplittableRandom(31 * (31 * write + timestampMs) + bytes.length).nextBytes(bytes);
    for (int i = BYTES; i < bytes.length; i++) {
      bytes[i] = (byte) ('a' + (bytes[i] & 15));
    }
    return ByteBuffer.wrap(bytes).putLong(write).putLong(timestampMs).array();
  }
}
