package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.persistence.batch.Marker;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Coordinators that say what a test has told them to. */
final class ScriptedAuthority implements TransactionAuthority {
  /** By producer. */
  final Map<Long, Marker> decisions = new HashMap<>();

  CompletableFuture<Void> admission = CompletableFuture.completedFuture(null);
  CompletableFuture<Void> reachable = CompletableFuture.completedFuture(null);
  int questions;

  @Override
  public CompletionStage<Void> admit(PartitionId partition, long producerId, short producerEpoch) {
    questions++;
    return admission;
  }

  @Override
  public CompletionStage<Optional<Marker>> outcome(
      PartitionId partition, long producerId, short producerEpoch) {
    questions++;
    return reachable.thenApply(reached -> Optional.ofNullable(decisions.get(producerId)));
  }
}
