package dev.suvanto.actors.cold;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.persistence.log.HotSegment;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** This node's partitions as the mover sees them. Thread-safe. */
@FunctionalInterface
public interface Movable {
  /**
   * Answers with the next segment that is due, for the caller to close. A partition that has none,
   * or refuses, calls {@link ColdTier#due} again when it has.
   */
  CompletionStage<Optional<HotSegment.Held>> nextToMove(PartitionId partition);
}
