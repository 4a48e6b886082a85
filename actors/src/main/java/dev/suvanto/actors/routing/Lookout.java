package dev.suvanto.actors.routing;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One description's look at partitions. It asks each once, and does not sit out the wait for a
 * leader that the catalog knows to be missing, since that is when a description is needed most.
 * Thread-safe.
 */
public final class Lookout {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final Catalog catalog;
  private final Partitions partitions;
  private final Clock clock;
  private final Map<PartitionId, CompletionStage<PartitionStatus>> asked =
      new ConcurrentHashMap<>();

  public Lookout(Catalog catalog, Partitions partitions, Clock clock) {
    this.catalog = catalog;
    this.partitions = partitions;
    this.clock = clock;
  }

  public CompletionStage<PartitionStatus> status(PartitionId partition) {
    return asked.computeIfAbsent(partition, id -> whileServed(id, partitions.glance(id)));
  }

  /** A partition's answer, or {@code NOT_LEADER} if it is late and none is to be expected. */
  public <T> CompletionStage<T> whileServed(PartitionId partition, CompletionStage<T> answer) {
    var result = answer.toCompletableFuture().copy();
    watch(partition, result);
    return result;
  }

  private void watch(PartitionId partition, CompletableFuture<?> result) {
    if (!result.isDone()) {
      var timer =
          clock.schedule(
              PATIENCE,
              () ->
                  outage(partition)
                      .ifPresentOrElse(
                          result::completeExceptionally, () -> watch(partition, result)));
      var unused = result.whenComplete((value, failure) -> timer.cancel());
    }
  }

  private Optional<Fault> outage(PartitionId partition) {
    var state = catalog.state();
    return state
        .partition(partition)
        .flatMap(
            info -> {
              if (state.node(info.leader()).filter(NodeInfo::up).isEmpty()) {
                return Optional.of(
                    "%s has no running leader. Start the nodes that keep it: %s."
                        .formatted(partition, info.replicas()));
              }
              return info.inSync().size() < info.minInSync()
                  ? Optional.of(
                      "%s does not answer, with %d of the %d replicas in sync that it needs. Start the nodes that keep it: %s."
                          .formatted(
                              partition, info.inSync().size(), info.minInSync(), info.replicas()))
                  : Optional.empty();
            })
        .map(why -> new Fault(Fault.Kind.NOT_LEADER, why));
  }
}
