package dev.suvanto.persistence.batch;

import java.util.Arrays;
import java.util.OptionalLong;

/**
 * A view of one batch in a heap array; {@link Layout} draws the bytes. Once a log has assigned its
 * offsets a batch never changes, and any thread may read it.
 */
public final class Batch {
  /** The size of a batch that holds no record. */
  public static final int HEADER_BYTES = Layout.RECORDS;

  /** The largest batch that a log stores, whatever a topic's own limit. */
  public static final int MAX_BYTES = 8_000_000;

  private final byte[] data;
  private final int start;
  private final int sizeBytes;

  Batch(byte[] data, int start, int sizeBytes) {
    this.data = data;
    this.start = start;
    this.sizeBytes = sizeBytes;
  }

  /**
   * Views bytes from a disk or a network as a batch, without copying them.
   *
   * @throws CorruptBatchException if their length, version or CRC is wrong. The base offset and the
   *     leader epoch lie outside the CRC, and are the caller's to check.
   */
  public static Batch checked(byte[] data, int start, int sizeBytes) {
    if (sizeBytes < HEADER_BYTES
        || Layout.getInt(data, start + Layout.LENGTH) != sizeBytes - Layout.LEADER_EPOCH) {
      throw new CorruptBatchException("The batch's length is not its " + sizeBytes + " bytes");
    }
    if (data[start + Layout.MAGIC] != Layout.MAGIC_V2) {
      throw new CorruptBatchException(
          "The batch has format version " + data[start + Layout.MAGIC] + ", not 2");
    }
    if (Layout.getInt(data, start + Layout.CRC) != Layout.checksum(data, start, sizeBytes)) {
      throw new CorruptBatchException("The batch fails its checksum");
    }
    return new Batch(data, start, sizeBytes);
  }

  /** The array behind this view, which may hold more than the batch. Not to be written to. */
  public byte[] array() {
    return data;
  }

  /** Where the batch starts in {@link #array}. */
  public int start() {
    return start;
  }

  public int sizeBytes() {
    return sizeBytes;
  }

  public long baseOffset() {
    return Layout.getLong(data, start + Layout.BASE_OFFSET);
  }

  /** The last offset that the batch covers. After compaction it may hold no record. */
  long lastOffset() {
    return baseOffset() + lastOffsetDelta();
  }

  public long nextOffset() {
    return lastOffset() + 1;
  }

  public int leaderEpoch() {
    return Layout.getInt(data, start + Layout.LEADER_EPOCH);
  }

  public long maxTimestampMs() {
    return Layout.getLong(data, start + Layout.MAX_TIMESTAMP);
  }

  public boolean hasProducer() {
    return producerId() >= 0;
  }

  public long producerId() {
    return Layout.getLong(data, start + Layout.PRODUCER_ID);
  }

  public short producerEpoch() {
    return Layout.getShort(data, start + Layout.PRODUCER_EPOCH);
  }

  public int baseSequence() {
    return Layout.getInt(data, start + Layout.BASE_SEQUENCE);
  }

  public int lastSequence() {
    return Origin.advance(baseSequence(), lastOffsetDelta());
  }

  public int recordCount() {
    return Layout.getInt(data, start + Layout.RECORD_COUNT);
  }

  public Compression compression() {
    return Compression.ofId(attributes() & Layout.COMPRESSION_MASK);
  }

  public boolean isTransactional() {
    return (attributes() & Layout.TRANSACTIONAL) != 0;
  }

  /** Whether the batch holds a transaction marker, which takes an offset but is not data. */
  public boolean isControl() {
    return (attributes() & Layout.CONTROL) != 0;
  }

  /** The time from which compaction may drop this batch's tombstones, once it has met them. */
  public OptionalLong deleteHorizonMs() {
    return (attributes() & Layout.DELETE_HORIZON) == 0
        ? OptionalLong.empty()
        : OptionalLong.of(baseTimestampMs());
  }

  /** Opens a cursor before the first record, unpacking the records if they are compressed. */
  public RecordCursor records() {
    int from = start + Layout.RECORDS;
    int to = start + sizeBytes;
    var compression = compression();
    if (compression == Compression.NONE) {
      return new RecordCursor(this, data, from, to);
    }
    byte[] unpacked = compression.unpack(data, from, to);
    return new RecordCursor(this, unpacked, 0, unpacked.length);
  }

  /** Gives the batch its place in a log, in place. Only the log's writer calls this. */
  public void assign(long baseOffset, int leaderEpoch) {
    Layout.putLong(data, start + Layout.BASE_OFFSET, baseOffset);
    Layout.putInt(data, start + Layout.LEADER_EPOCH, leaderEpoch);
  }

  /** A copy to send again, which leaves alone the bytes that readers may already hold. */
  public Batch copyFrom(Origin origin) {
    byte[] copy = Arrays.copyOfRange(data, start, start + sizeBytes);
    Layout.stamp(copy, sizeBytes, origin);
    return new Batch(copy, 0, sizeBytes);
  }

  long baseTimestampMs() {
    return Layout.getLong(data, start + Layout.BASE_TIMESTAMP);
  }

  private int lastOffsetDelta() {
    return Layout.getInt(data, start + Layout.LAST_OFFSET_DELTA);
  }

  private int attributes() {
    return Layout.getShort(data, start + Layout.ATTRIBUTES);
  }

  @Override
  public String toString() {
    return "Batch[" + baseOffset() + ".." + lastOffset() + ", " + sizeBytes + " bytes]";
  }
}
