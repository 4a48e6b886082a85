package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.SegmentFile;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * What precedes a batch in its excerpt. For one thread at a time.
 *
 * <pre>
 *  0 append time  8   by the engine's clock
 *  8 CRC-32C      4   of segment number 8, position 8, append time 8, the batch's first 21 bytes
 * 12 the batch
 * </pre>
 *
 * Those 21 bytes are the ones that the batch's own CRC leaves out, and that CRC. With the segment
 * and the position in the sum, a batch is valid only where it was written: not in a misplaced
 * block, and not inside another batch's value.
 */
final class Envelope {
  static final int BYTES = Long.BYTES + Integer.BYTES;
  private static final int COVERED_BATCH_BYTES = 21;

  private final long segmentNumber;
  private final ByteBuffer envelope = ByteBuffer.allocate(BYTES);
  private final ByteBuffer summed = ByteBuffer.allocate(3 * Long.BYTES + COVERED_BATCH_BYTES);
  private final CRC32C crc = new CRC32C();

  Envelope(SegmentName segment) {
    segmentNumber = segment.number();
  }

  static int framedBytes(Batch batch) {
    return SegmentFile.framedBytes(BYTES + batch.sizeBytes());
  }

  /** The envelope for a batch, in an array that the next call reuses. */
  byte[] around(Batch batch, long position, long appendMs) {
    int sum = checksum(position, appendMs, batch.array(), batch.start());
    return envelope.putLong(0, appendMs).putInt(Long.BYTES, sum).array();
  }

  int checksum(long position, long appendMs, byte[] data, int batchStart) {
    summed.clear().putLong(segmentNumber).putLong(position).putLong(appendMs);
    summed.put(data, batchStart, COVERED_BATCH_BYTES);
    crc.reset();
    crc.update(summed.array());
    return (int) crc.getValue();
  }
}
