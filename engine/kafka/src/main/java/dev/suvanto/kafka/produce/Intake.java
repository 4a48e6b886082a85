package dev.suvanto.kafka.produce;

import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.CorruptBatchException;
import dev.suvanto.persistence.batch.Inspection;
import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.Records;
import org.jspecify.annotations.Nullable;

/** Checks the batches of one request, which share a limit on what they may unpack to. */
final class Intake {
  private static final int FIRST_WITH_ZSTD = 7;

  private final short version;
  private final boolean hasTransactionalId;
  private int unpackableBytes;

  Intake(short version, boolean hasTransactionalId, int maxUnpackedBytes) {
    this.version = version;
    this.hasTransactionalId = hasTransactionalId;
    unpackableBytes = maxUnpackedBytes;
  }

  /** Gives one partition's records as a batch that a log can take, or throws a {@link Refusal}. */
  Batch admit(@Nullable BaseRecords records, TopicInfo topic) {
    var batch =
        whole(
            records instanceof MemoryRecords sent ? sent.buffer() : ByteBuffer.allocate(0), topic);
    var keyless = inspect(batch).firstWithoutKey();
    if (batch.isTransactional() && !hasTransactionalId) {
      throw new Refusal(
          Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
          "The batch belongs to a transaction, but the request has no transactional id.");
    }
    if (topic.settings().compact() && keyless.isPresent()) {
      throw new Refusal(
          Errors.INVALID_RECORD,
          "Record %s of the batch has no key, and topic '%s' is compacted. Nothing of the batch was written. Give every record a key."
              .formatted(keyless.getAsInt(), topic.name()));
    }
    return batch;
  }

  private static Batch whole(ByteBuffer bytes, TopicInfo topic) {
    int size = bytes.remaining();
    if (size < Batch.HEADER_BYTES
        || bytes.getInt(Records.SIZE_OFFSET) != size - Records.LOG_OVERHEAD
        || bytes.get(Records.MAGIC_OFFSET) != RecordBatch.MAGIC_VALUE_V2) {
      throw new Refusal(
          Errors.INVALID_RECORD, "A partition's records must be exactly one batch, of format 2.");
    }
    if (size > topic.settings().maxMessageBytes()) {
      throw new Refusal(
          Errors.MESSAGE_TOO_LARGE,
          "The batch has %s bytes, and topic '%s' takes %s. Send smaller batches, or raise its max.message.bytes."
              .formatted(size, topic.name(), topic.settings().maxMessageBytes()));
    }
    try {
      return Batch.checked(bytes.array(), bytes.arrayOffset(), size);
    } catch (CorruptBatchException e) {
      throw new Refusal(Errors.CORRUPT_MESSAGE, e.getMessage() + ".");
    }
  }

  private Inspection inspect(Batch batch) {
    // Compaction rewrites records, so each must fit in a batch without compression.
    int limit = Math.min(unpackableBytes, Batch.MAX_BYTES - Batch.HEADER_BYTES);
    try {
      var compression = batch.compression();
      if (compression == Compression.ZSTD && version < FIRST_WITH_ZSTD) {
        throw new Refusal(
            Errors.UNSUPPORTED_COMPRESSION_TYPE, "Zstandard takes version 7 of Produce, or later.");
      }
      // A batch that fails may have been unpacked up to the limit, and is charged for that.
      int reserved = compression == Compression.NONE ? 0 : limit;
      unpackableBytes -= reserved;
      var found = Inspection.of(batch, limit).orElseThrow(() -> unpacksTooFar(limit));
      unpackableBytes += reserved - found.unpackedBytes();
      return found;
    } catch (CorruptBatchException e) {
      throw new Refusal(Errors.INVALID_RECORD, e.getMessage() + ".");
    }
  }

  private static Refusal unpacksTooFar(int limit) {
    return new Refusal(
        Errors.MESSAGE_TOO_LARGE,
        "The batch unpacks to more than %s bytes, which is the most for one batch, or all that suvanto.kafka.max-unpacked-size leaves of its request. Send smaller batches."
            .formatted(limit));
  }
}
