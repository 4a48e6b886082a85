package dev.suvanto.persistence.batch;

import java.util.Optional;
import java.util.OptionalInt;

/**
 * What was found in a batch that somebody else has built. One that passes can be read by any
 * reader, and holds all that a log relies on: offsets without gaps, and its true greatest
 * timestamp.
 *
 * @param unpackedBytes 0 unless the batch is compressed
 * @param firstWithoutKey counts from 0
 */
public record Inspection(int unpackedBytes, OptionalInt firstWithoutKey) {
  private static final int WRITERS_ATTRIBUTES = Layout.COMPRESSION_MASK | Layout.TRANSACTIONAL;

  /**
   * Reads every field of every record, and corrects the header's greatest timestamp in place, since
   * some clients leave it out. Empty if the records unpack to more than the limit.
   *
   * @throws CorruptBatchException if it is not a batch of data, as a writer may send
   */
  public static Optional<Inspection> of(Batch batch, int maxUnpackedBytes) {
    checkHeader(batch);
    int from = batch.start() + Layout.RECORDS;
    int to = batch.start() + batch.sizeBytes();
    if (batch.compression() == Compression.NONE) {
      return Optional.of(read(batch, new RecordCursor(batch, batch.array(), from, to), 0));
    }
    return batch
        .compression()
        .unpack(batch.array(), from, to, maxUnpackedBytes)
        .map(all -> read(batch, new RecordCursor(batch, all, 0, all.length), all.length));
  }

  private static void checkHeader(Batch batch) {
    int attributes = Layout.getShort(batch.array(), batch.start() + Layout.ATTRIBUTES);
    if ((attributes & ~WRITERS_ATTRIBUTES) != 0) {
      throw new CorruptBatchException("The batch has attributes that only a log may set");
    }
    if (batch.baseOffset() != 0
        || batch.recordCount() < 1
        || batch.nextOffset() != batch.recordCount()) {
      throw new CorruptBatchException("The batch does not number its records from 0, one by one");
    }
    if (batch.hasProducer()
        ? batch.producerEpoch() < 0 || batch.baseSequence() < 0
        : batch.isTransactional()) {
      throw new CorruptBatchException("The batch lacks its producer's id, epoch or sequence");
    }
  }

  private static Inspection read(Batch batch, RecordCursor record, int unpackedBytes) {
    long maxTimestampMs = Long.MIN_VALUE;
    var firstWithoutKey = OptionalInt.empty();
    while (record.next()) {
      record.checkHeaders();
      maxTimestampMs = Math.max(maxTimestampMs, record.timestampMs());
      if (!record.hasKey() && firstWithoutKey.isEmpty()) {
        firstWithoutKey = OptionalInt.of((int) record.offset());
      }
    }
    if (maxTimestampMs != batch.maxTimestampMs()) {
      byte[] data = batch.array();
      int start = batch.start();
      Layout.putLong(data, start + Layout.MAX_TIMESTAMP, maxTimestampMs);
      Layout.putInt(data, start + Layout.CRC, Layout.checksum(data, start, batch.sizeBytes()));
    }
    return new Inspection(unpackedBytes, firstWithoutKey);
  }
}
