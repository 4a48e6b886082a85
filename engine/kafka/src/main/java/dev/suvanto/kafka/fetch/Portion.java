package dev.suvanto.kafka.fetch;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.connection.StoredBatches;
import dev.suvanto.persistence.batch.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.message.FetchResponseData.AbortedTransaction;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/** What one fetch has gathered from one partition. */
final class Portion {
  private final PartitionId id;
  private final PartitionData answer;
  private final int maxBytes;
  private final List<Batch> batches = new ArrayList<>();
  private final Set<AbortedTransaction> aborted = new LinkedHashSet<>();
  private long nextOffset;
  private int bytes;
  private boolean full;
  private @Nullable PartitionStatus status;

  /** {@code answer} is this partition's place in the reply. */
  Portion(PartitionId id, long offset, int maxBytes, PartitionData answer) {
    this.id = id;
    this.maxBytes = maxBytes;
    this.answer = answer;
    nextOffset = offset;
  }

  static long sizeOf(FetchResult result) {
    long bytes = 0;
    if (result instanceof FetchResult.Fetched fetched) {
      for (var batch : fetched.batches()) {
        bytes += batch.sizeBytes();
      }
    }
    return bytes;
  }

  PartitionId id() {
    return id;
  }

  long nextOffset() {
    return nextOffset;
  }

  int maxBytes() {
    return maxBytes;
  }

  int roomBytes() {
    return Math.max(maxBytes - bytes, 0);
  }

  boolean isFull() {
    return full;
  }

  boolean hasFailed() {
    return answer.errorCode() != Errors.NONE.code();
  }

  /**
   * Takes the batches that fit, and gives their size.
   *
   * @param first whether the reply is still empty, so that one batch is taken whatever its size
   */
  int take(FetchResult result, int replyRoomBytes, boolean first) {
    if (!(result instanceof FetchResult.Fetched fetched)) {
      fail(
          result instanceof FetchResult.Failed failed
              ? Refusal.of(failed.fault()).error()
              : Errors.OFFSET_OUT_OF_RANGE);
      return 0;
    }
    note(fetched.status());
    int room = Math.min(roomBytes(), replyRoomBytes);
    int taken = 0;
    for (var batch : forClients(fetched)) {
      full = batch.sizeBytes() > room - taken;
      if (full && !(first && taken == 0)) {
        break;
      }
      batches.add(batch);
      taken += batch.sizeBytes();
      nextOffset = batch.nextOffset();
    }
    bytes += taken;
    for (var each : fetched.aborted()) {
      if (taken > 0 && each.firstOffset() < nextOffset) {
        aborted.add(
            new AbortedTransaction()
                .setProducerId(each.producerId())
                .setFirstOffset(each.firstOffset()));
      }
    }
    return taken;
  }

  /**
   * A client moves on only past batches, so an empty one stands in for offsets that compaction has
   * left bare, and for the engine's own notes, which are control batches of no producer.
   */
  private List<Batch> forClients(FetchResult.Fetched fetched) {
    var next = fetched.next();
    if (fetched.batches().isEmpty()) {
      return next.offset() > nextOffset
          ? List.of(empty(nextOffset, next.offset(), RecordBatch.NO_PARTITION_LEADER_EPOCH))
          : List.of();
    }
    var shown = new ArrayList<>(fetched.batches());
    shown.replaceAll(
        batch ->
            batch.isControl() && !batch.hasProducer()
                ? empty(batch.baseOffset(), batch.nextOffset(), batch.leaderEpoch())
                : batch);
    return shown;
  }

  private static Batch empty(long fromOffset, long toOffset, int leaderEpoch) {
    var header = ByteBuffer.allocate(Batch.HEADER_BYTES);
    DefaultRecordBatch.writeEmptyHeader(
        header,
        RecordBatch.MAGIC_VALUE_V2,
        RecordBatch.NO_PRODUCER_ID,
        RecordBatch.NO_PRODUCER_EPOCH,
        RecordBatch.NO_SEQUENCE,
        Math.max(fromOffset, toOffset - Integer.MAX_VALUE),
        toOffset - 1,
        leaderEpoch,
        TimestampType.CREATE_TIME,
        RecordBatch.NO_TIMESTAMP,
        false,
        false);
    return Batch.checked(header.array(), 0, Batch.HEADER_BYTES);
  }

  /** The partition as it was last seen. */
  Optional<PartitionStatus> status() {
    return Optional.ofNullable(status);
  }

  void note(PartitionStatus status) {
    this.status = status;
    answer
        .setHighWatermark(status.highWatermark())
        .setLastStableOffset(status.stableOffset())
        .setLogStartOffset(status.startOffset());
  }

  /** Records that were gathered before a failure are sent, and the next fetch meets the failure. */
  void fail(Errors error) {
    full = true;
    if (batches.isEmpty()) {
      refuse(answer, error);
    }
  }

  static void refuse(PartitionData answer, Errors error) {
    answer
        .setErrorCode(error.code())
        .setHighWatermark(-1)
        .setLastStableOffset(-1)
        .setLogStartOffset(-1);
  }

  /** Puts what was gathered into the reply. */
  void close() {
    answer.setRecords(new StoredBatches(batches, bytes));
    if (!aborted.isEmpty()) {
      answer.setAbortedTransactions(List.copyOf(aborted));
    }
  }
}
