package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Marker;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;

/**
 * The way to any partition's leader. Thread-safe, and no call blocks. Every request is answered
 * once, on one of the engine's threads; a stage fails with a {@link Fault}. A partition that is
 * still opening its log answers when it has done so. What one thread asks of one partition arrives
 * in order.
 */
public interface Partitions {
  /**
   * Appends a batch of data, which the partition takes over. The first batch of a transaction waits
   * for the {@link TransactionAuthority}.
   *
   * @param leaderEpoch if present, the append is fenced unless the leader is in exactly this epoch
   */
  void append(PartitionId partition, Batch batch, OptionalInt leaderEpoch, AppendListener listener);

  /**
   * Ends a producer's open transaction, and completes when the marker is acknowledged. It may be
   * repeated: a marker that the log has, or that is older than the open transaction, writes
   * nothing. It is {@code FENCED} if a later coordinator has written one for this producer.
   *
   * @param forced whether to wait for every in-sync replica's disk, whatever the topic's durability
   */
  CompletionStage<Void> mark(PartitionId partition, Marker marker, boolean forced);

  /**
   * Completes when records are on the disk of every in-sync replica, whatever the topic's
   * durability.
   *
   * @param written the offset after the last record that matters, and the leader epoch in which
   *     that was acknowledged. If a power cut has since taken it, the request fails with {@code
   *     CONFLICT}. Empty stands for all that the log holds.
   */
  CompletionStage<Void> force(PartitionId partition, Optional<LogPosition> written);

  /** Asks for records. A cancelled request may go unanswered. */
  Cancellable fetch(PartitionId partition, FetchRequest request, Address<FetchResult> replyTo);

  /** The partition as it was at some moment after the call. */
  CompletionStage<PartitionStatus> describe(PartitionId partition);

  /** A cheaper description, which may come from a leader that has just been replaced. */
  default CompletionStage<PartitionStatus> glance(PartitionId partition) {
    return describe(partition);
  }

  /** The first record with at least this timestamp or, if there is none, the stable offset. */
  CompletionStage<LogPosition> positionAt(PartitionId partition, long timestampMs);

  /** Durably moves the log's start up to an offset, at most the stable one, and frees the space. */
  CompletionStage<PartitionStatus> deleteBefore(PartitionId partition, long offset);
}
