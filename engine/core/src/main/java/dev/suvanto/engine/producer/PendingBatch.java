package dev.suvanto.engine.producer;

import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.batch.RawHeader;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A batch from its first record to its outcome. Guarded by its {@link PartitionWriter}'s lock. */
final class PendingBatch {
  /** Large enough to make the cost per batch vanish, and no huge object in a small heap. */
  static final int FULL_BYTES = 256 << 10;

  private final Outcome outcome;
  private final SendBuffer buffer;
  private final Compression compression;
  private final int limitBytes;
  private final long deadlineMs;
  private @Nullable BatchBuilder builder;
  private @Nullable Batch built;
  private int reservedBytes;
  private int sizeBytes;
  private int recordCount;

  /** Its place in the producer's sequence, once it has one. */
  @Nullable Origin origin;

  /** How many tries at it have not been refused. After any such, the log may hold it. */
  int doubts;

  PendingBatch(
      Outcome outcome,
      SendBuffer buffer,
      TopicSettings settings,
      BatchBuilder builder,
      int reservedBytes,
      long deadlineMs) {
    this.outcome = outcome;
    this.buffer = buffer;
    this.deadlineMs = deadlineMs;
    compression = settings.compression();
    limitBytes = Math.min(FULL_BYTES, settings.maxMessageBytes());
    buffer.reserve(reservedBytes);
    this.reservedBytes = reservedBytes;
    this.builder = builder;
    sizeBytes = builder.sizeBytes();
    recordCount = builder.recordCount();
  }

  boolean hasRoomFor(int recordBytes) {
    return sizeBytes + recordBytes <= limitBytes;
  }

  Receipt add(
      long timestampMs,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<RawHeader> headers,
      int maxBytes) {
    if (sizeBytes + maxBytes > reservedBytes) {
      // The builder doubles its array.
      int more = Math.max(reservedBytes, maxBytes);
      buffer.reserve(more);
      reservedBytes += more;
    }
    var open = Objects.requireNonNull(builder);
    open.append(timestampMs, key, value, headers);
    sizeBytes = open.sizeBytes();
    return new Receipt(outcome, recordCount++);
  }

  /** The bytes for one try. Called without the writer's lock, since it may compress. */
  synchronized Batch bytesFrom(Origin sender) {
    if (built != null) {
      return built.copyFrom(sender);
    }
    built = Objects.requireNonNull(builder).build(sender, compression);
    builder = null;
    return built;
  }

  int sizeBytes() {
    return sizeBytes;
  }

  int recordCount() {
    return recordCount;
  }

  long deadlineMs() {
    return deadlineMs;
  }

  Outcome outcome() {
    return outcome;
  }

  void stored(long baseOffset) {
    buffer.release(reservedBytes);
    outcome.stored(baseOffset);
  }

  void failed(SuvantoException failure) {
    buffer.release(reservedBytes);
    outcome.failed(failure);
  }
}
