package dev.suvanto.engine.table;

import dev.suvanto.engine.store.PackedEntry;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A key's last record in one partition. In a store its offset is the stamp, and the rest is
 *
 * <pre>value | timestamp: 8 | partition: 4 | flags: 1</pre>
 *
 * @param value null for a tombstone
 * @param contested whether other partitions may have a version of the key too
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Version(
    int partition, long offset, long timestampMs, byte @Nullable [] value, boolean contested) {
  static final int TRAILER_BYTES = Long.BYTES + Integer.BYTES + 1;

  private static final int TOMBSTONE = 1;
  private static final int CONTESTED = 2;

  static Version of(PackedEntry entry) {
    var trailer = trailerOf(entry);
    int valueEnd = trailer.position();
    long timestampMs = trailer.getLong();
    int partition = trailer.getInt();
    int flags = trailer.get();
    byte[] value =
        (flags & TOMBSTONE) != 0
            ? null
            : Arrays.copyOfRange(entry.array(), entry.valueStart(), valueEnd);
    return new Version(partition, entry.stamp(), timestampMs, value, (flags & CONTESTED) != 0);
  }

  static int partitionOf(PackedEntry entry) {
    var trailer = trailerOf(entry);
    return trailer.getInt(trailer.position() + Long.BYTES);
  }

  private static ByteBuffer trailerOf(PackedEntry entry) {
    int end = entry.valueStart() + entry.valueLength();
    return ByteBuffer.wrap(entry.array(), end - TRAILER_BYTES, TRAILER_BYTES);
  }

  Version contested(boolean byOthers) {
    return new Version(partition, offset, timestampMs, value, byOthers);
  }

  /** The later timestamp wins; then the key's own partition; then the higher one. */
  boolean beats(Version other, int home) {
    if (timestampMs != other.timestampMs) {
      return timestampMs > other.timestampMs;
    }
    return partition == home || (other.partition != home && partition > other.partition);
  }

  /** A key, followed by this version as a store holds it. */
  byte[] packAfter(byte[] key) {
    byte[] body = value == null ? new byte[0] : value;
    return ByteBuffer.allocate(key.length + body.length + TRAILER_BYTES)
        .put(key)
        .put(body)
        .putLong(timestampMs)
        .putInt(partition)
        .put((byte) ((value == null ? TOMBSTONE : 0) | (contested ? CONTESTED : 0)))
        .array();
  }
}
