package dev.suvanto.actors.backup;

import static java.util.Objects.requireNonNull;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.Cuts;
import dev.suvanto.actors.routing.Reply;
import dev.suvanto.actors.routing.Retry;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.persistence.log.LogOutline;
import dev.suvanto.persistence.log.Trail;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * The whole engine at one moment: an end for every log, and the catalog. Thread-safe.
 *
 * <p>A record counts from when its partition's watermark passes it. Until then nobody has read it
 * or had it acknowledged, so nothing can have been written <i>because</i> of it. Every leader is
 * asked to note its watermark and hold it still, and none lets go until all have. Take a record B
 * in the cut, and a record A that B depends on. A counted before B was sent, so before B's leader
 * held still, so before A's leader let go. Then A lies below the watermark that its leader noted,
 * and is in the cut too.
 *
 * <p>That one rule covers a marker and its decision, a decision and its data, a position and the
 * output for its input, and whatever an application chains by itself. The cut is what a crash of
 * every node at that moment could have left, and a restored engine recovers from it in the same
 * way, by finishing decided transactions and aborting the others.
 *
 * <p>The argument fails if a leader let go early, if another node led in its place, or if there was
 * a partition that nobody asked. So the catalog is confirmed during the pause, and each leader says
 * at the end whether it held out. A cut that fails a check is dropped.
 */
final class Cut {
  private final Parts parts;
  private final long id;
  private final Map<PartitionId, Response.Made> logs = new LinkedHashMap<>();

  /** The partitions whose leaders may be keeping files for this cut. */
  private final Set<PartitionId> kept = new LinkedHashSet<>();

  private CatalogState catalog = CatalogState.EMPTY;
  private long takenMs;
  private Cancellable renewal = Cancellable.NOTHING;

  private Cut(Parts parts) {
    this.parts = parts;
    id = parts.stage().random().nextLong();
  }

  /** Tries once. No partition's acknowledgements wait for longer than the pause. */
  static CompletionStage<Cut> make(Parts parts, long pauseMs) {
    var cut = new Cut(parts);
    return parts
        .barrier()
        .pass()
        .thenCompose(passed -> cut.wake(partitionsIn(parts.catalog().state())))
        .thenCompose(partitions -> cut.pause(partitions, pauseMs))
        .thenCompose(paused -> parts.barrier().pass())
        .thenCompose(passed -> cut.resume())
        .thenApply(resumed -> cut.renewLater())
        .whenComplete(
            (made, failure) -> {
              if (failure != null) {
                cut.close();
              }
            });
  }

  synchronized CatalogState catalog() {
    return catalog;
  }

  synchronized long takenMs() {
    return takenMs;
  }

  /** Those that have been written to. */
  synchronized List<PartitionId> partitions() {
    return List.copyOf(logs.keySet());
  }

  synchronized LogOutline outlineOf(PartitionId partition) {
    return requireNonNull(logs.get(partition)).outline();
  }

  /** The first batches in a range, and none only if there are none. */
  CompletionStage<Trail.Stretch> read(PartitionId partition, long from, long to, int maxBytes) {
    return ask(partition, new Request.Read(id, from, to, maxBytes))
        .thenApply(read -> ((Response.Batches) read).stretch());
  }

  /** Lets a leader free what it kept. If that word is lost, its lease runs out. */
  void release(PartitionId partition) {
    synchronized (this) {
      kept.remove(partition);
      if (kept.isEmpty()) {
        renewal.cancel();
      }
    }
    parts.exchange().tell(partition, new Request.Drop(id));
  }

  void close() {
    stillKept().forEach(this::release);
  }

  /** Has every log opened and every leader elected, so that nobody is paused meanwhile. */
  private CompletionStage<List<PartitionId>> wake(List<PartitionId> partitions) {
    return Results.all(partitions.stream().map(parts.partitions()::glance))
        .thenApplyAsync(awake -> partitions, parts.stage().executor(Lane.ENGINE));
  }

  private CompletionStage<Void> pause(List<PartitionId> partitions, long pauseMs) {
    synchronized (this) {
      kept.addAll(partitions);
    }
    return Results.all(partitions.stream().map(each -> ask(each, new Request.Make(id, pauseMs))))
        .thenAccept(answers -> note(partitions, answers));
  }

  private synchronized void note(List<PartitionId> partitions, List<Response> answers) {
    for (int i = 0; i < partitions.size(); i++) {
      logs.put(partitions.get(i), (Response.Made) answers.get(i));
    }
  }

  private CompletionStage<?> resume() {
    var partitions = confirm(parts.catalog().state());
    return Results.all(partitions.stream().map(each -> ask(each, new Request.Resume(id))));
  }

  /** Adopts the catalog, which must name just the leaders that hold still, and gives its logs. */
  private synchronized List<PartitionId> confirm(CatalogState present) {
    var partitions = partitionsIn(present);
    for (var partition : partitions) {
      var made = logs.get(partition);
      if (made == null
          || made.leaderEpoch() != present.partition(partition).orElseThrow().leaderEpoch()) {
        throw new Fault(
            Fault.Kind.CONFLICT,
            "Partition " + partition + " was created, or changed its leader, during the cut.");
      }
    }
    catalog = present;
    takenMs = parts.stage().clock().nowMs();
    logs.keySet().removeIf(each -> present.partition(each).isEmpty());
    logs.values().removeIf(made -> made.outline().endOffset() == 0);
    return partitions;
  }

  private Cut renewLater() {
    for (var partition : stillKept()) {
      if (!isToBeCopied(partition)) {
        release(partition);
      }
    }
    synchronized (this) {
      if (!kept.isEmpty()) {
        renewal =
            parts
                .stage()
                .clock()
                .schedule(Cuts.LEASE.dividedBy(4), () -> parts.disk().execute(this::renew));
      }
    }
    return this;
  }

  private void renew() {
    stillKept().forEach(partition -> parts.exchange().tell(partition, new Request.Renew(id)));
    renewLater();
  }

  private synchronized boolean isToBeCopied(PartitionId partition) {
    return logs.containsKey(partition);
  }

  private synchronized List<PartitionId> stillKept() {
    return List.copyOf(kept);
  }

  private CompletionStage<Response> ask(PartitionId partition, Request request) {
    var response = new CompletableFuture<Response>();
    // A pause that was begun again would hide that the first had run out.
    var retry = request instanceof Request.Make ? Retry.IF_REFUSED : Retry.ALWAYS;
    parts.exchange().ask(partition, request, retry, Reply.completing(response));
    return response;
  }

  private static List<PartitionId> partitionsIn(CatalogState state) {
    return state.topics().stream().flatMap(topic -> topic.partitionIds().stream()).toList();
  }
}
