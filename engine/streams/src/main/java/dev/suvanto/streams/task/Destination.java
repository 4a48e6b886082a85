package dev.suvanto.streams.task;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.engine.producer.Partitioner;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.RawHeader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The open batches of one task for one topic. */
final class Destination {
  private static final int LEAST_GUESS_BYTES = 128;

  final TopicInfo topic;
  final int partitions;

  /** Whether its records are written outside the transaction. */
  final boolean plain;

  private final Outbox outbox;
  private final @Nullable BatchBuilder[] open;
  private final int ownPartition;
  private final int mostBytes;
  private final int batchBytes;
  private final boolean needsKeys;
  private final boolean isJournal;
  private int guessBytes = LEAST_GUESS_BYTES;

  Destination(Outbox outbox, TopicInfo topic, boolean plain, int taskPartition, int batchBytes) {
    this.outbox = outbox;
    this.topic = topic;
    this.plain = plain;
    partitions = topic.partitions().size();
    open = new BatchBuilder[partitions];
    ownPartition = taskPartition % partitions;
    mostBytes = topic.settings().maxMessageBytes();
    this.batchBytes = Math.min(batchBytes, mostBytes);
    needsKeys = topic.settings().compact();
    isJournal = topic.partition(0).isJournal();
  }

  /** A record without a key stays in the task's own partition, and so in order. */
  int partitionOf(byte @Nullable [] key) {
    return key == null ? ownPartition : Partitioner.partitionOf(key, 0, key.length, partitions);
  }

  /** Adds a record, or throws why it cannot be written. */
  void add(
      int partition,
      long timestampMs,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<RawHeader> headers) {
    if (isJournal) {
      throw refused(Reason.INVALID, "it is a journal, to which only its entities write");
    }
    int bytes = BatchBuilder.maxRecordBytes(key, value, headers);
    if (bytes > mostBytes - Batch.HEADER_BYTES) {
      throw refused(
          Reason.TOO_LARGE,
          "its %,d bytes are more than the max.message.bytes of %,d".formatted(bytes, mostBytes));
    }
    if (key == null && needsKeys) {
      throw refused(Reason.INVALID, "it has no key, and the topic is compacted");
    }
    if (partition < 0 || partition >= partitions) {
      throw refused(
          Reason.INVALID, "partition %d was chosen, of %d".formatted(partition, partitions));
    }
    var batch = open[partition];
    if (batch == null || batch.sizeBytes() + bytes > batchBytes) {
      seal(partition);
      batch = new BatchBuilder(Math.max(guessBytes, bytes));
      open[partition] = batch;
      outbox.opened(this);
    }
    batch.append(timestampMs, key, value, headers);
  }

  void sealAll() {
    for (int partition = 0; partition < partitions; partition++) {
      seal(partition);
    }
  }

  private void seal(int partition) {
    var batch = open[partition];
    if (batch != null) {
      open[partition] = null;
      int sizeBytes = batch.sizeBytes();
      guessBytes = Math.min(sizeBytes + sizeBytes / 8, Outbox.OPEN_BYTES / partitions);
      outbox.append(this, partition, batch);
    }
  }

  private RefusedException refused(Reason reason, String why) {
    return new RefusedException(
        reason, "A record for topic '%s' was not written: %s.".formatted(topic.name(), why));
  }
}
