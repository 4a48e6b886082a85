package dev.suvanto.actors.compactor;

import dev.suvanto.actors.catalog.PartitionId;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * This node's partitions as the compactor sees them. Thread-safe, and no call blocks. Every call is
 * answered, also while {@link Compactor#forget} or {@link Compactor#close} is under way. A
 * partition has one job at a time.
 */
public interface Compactable {
  /** Answers with {@link CompactionPolicy#begin}, run on the partition's thread. */
  CompletionStage<Optional<Job>> begin(PartitionId partition, boolean forced);

  /** Hands the job's rewrite back. Fails if a swap was asked for and did not happen. */
  CompletionStage<Void> finish(PartitionId partition, Job job, Outcome outcome);
}
