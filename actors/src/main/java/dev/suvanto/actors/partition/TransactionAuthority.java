package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.batch.Marker;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * The transaction coordinators, as a partition's leader sees them. Called on partitions' threads,
 * so no call may block, and every stage must complete.
 */
public interface TransactionAuthority {
  /**
   * Asked before a transaction's first append to a partition. Success promises that the transaction
   * is open and that the partition will get its marker. A {@link Fault} goes to the writer.
   */
  CompletionStage<Void> admit(PartitionId partition, long producerId, short producerEpoch);

  /**
   * Asked about a transaction that a partition holds open: by a new leader, when it has been open
   * for a while, and when its producer goes on to a later epoch. After a failure it is asked again.
   *
   * @return the marker to write, which is an abort if the transaction is not known, or nothing
   *     while it is undecided
   */
  CompletionStage<Optional<Marker>> outcome(
      PartitionId partition, long producerId, short producerEpoch);
}
