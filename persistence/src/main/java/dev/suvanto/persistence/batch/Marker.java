package dev.suvanto.persistence.batch;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * The end of a producer's transaction in one log. It is stored as a control batch of one record, as
 * Kafka stores it:
 *
 * <pre>
 * key   = version 2 (zero), type 2 (0 abort, 1 commit)
 * value = version 2 (zero), coordinator epoch 4
 * </pre>
 *
 * @param producerEpoch the transaction's own. An abort may carry a later one, which fences the
 *     producer's earlier epochs.
 * @param coordinatorEpoch fences the markers of the producer's earlier coordinators
 */
public record Marker(long producerId, short producerEpoch, boolean commit, int coordinatorEpoch) {
  private static final int KEY_BYTES = 4;
  private static final int VALUE_BYTES = 6;
  private static final int VERSION_BYTES = 2;
  private static final short ABORT = 0;
  private static final short COMMIT = 1;

  /**
   * Reads a control batch.
   *
   * @throws CorruptBatchException if it holds no marker
   */
  public static Marker in(Batch batch) {
    var record = batch.records();
    if (!record.next() || record.keyLength() < KEY_BYTES || record.valueLength() < VALUE_BYTES) {
      throw new CorruptBatchException("The control batch holds no transaction marker");
    }
    return new Marker(
        batch.producerId(),
        batch.producerEpoch(),
        Layout.getShort(record.array(), record.keyStart() + VERSION_BYTES) == COMMIT,
        Layout.getInt(record.array(), record.valueStart() + VERSION_BYTES));
  }

  public Batch toBatch(long timestampMs) {
    var key = ByteBuffer.allocate(KEY_BYTES).putShort(VERSION_BYTES, commit ? COMMIT : ABORT);
    var value = ByteBuffer.allocate(VALUE_BYTES).putInt(VERSION_BYTES, coordinatorEpoch);
    var builder =
        new BatchBuilder(BatchBuilder.MAX_RECORD_OVERHEAD_BYTES + KEY_BYTES + VALUE_BYTES);
    builder.control().append(timestampMs, key.array(), value.array(), List.of());
    return builder.build(new Origin(producerId, producerEpoch, -1), Compression.NONE);
  }
}
