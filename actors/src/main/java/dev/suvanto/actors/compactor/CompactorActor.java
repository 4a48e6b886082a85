package dev.suvanto.actors.compactor;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.count.Counts;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.actors.stage.Throttle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives partitions their turns: those that somebody waits for first, then the due ones in the order
 * they fell due. Each turn is a {@link JobActor}. A partition has at most one place in each queue.
 */
final class CompactorActor implements Actor<CompactorActor.Command> {
  sealed interface Command {
    record Due(PartitionId partition) implements Command {}

    record CompactNow(PartitionId partition, CompletableFuture<Compacted> replyTo)
        implements Command {}

    record Forget(PartitionId partition, CompletableFuture<Void> replyTo) implements Command {}

    record Close(CompletableFuture<Void> replyTo) implements Command {}

    /** The result is empty if the partition had no work after all. */
    record Succeeded(PartitionId partition, Optional<Compacted> result) implements Command {}

    record Failed(PartitionId partition, Fault fault) implements Command {}

    record BackoffEnded(PartitionId partition) implements Command {}
  }

  /** A running job. It is forced if it has callers. */
  private record Turn(
      Ref<JobActor.Command> job,
      List<CompletableFuture<Compacted>> callers,
      CompletableFuture<Void> ended) {}

  private static final Logger LOG = LoggerFactory.getLogger(CompactorActor.class);

  private final Stage stage;
  private final Counts counts;
  private final CompactorSettings settings;
  private final Ref<Command> self;
  private final JobActor.Setup setup;
  private final Map<PartitionId, List<CompletableFuture<Compacted>>> forced = new LinkedHashMap<>();
  private final Set<PartitionId> due = new LinkedHashSet<>();
  private final Map<PartitionId, Turn> running = new LinkedHashMap<>();
  private final Set<PartitionId> cancelled = new LinkedHashSet<>();
  private final Map<PartitionId, Cancellable> backingOff = new LinkedHashMap<>();
  private final Map<PartitionId, Duration> lastBackoff = new LinkedHashMap<>();
  private boolean closed;

  CompactorActor(
      Stage stage,
      Compactable partitions,
      Counts counts,
      CompactorSettings settings,
      Ref<Command> self) {
    this.counts = counts;
    this.stage = stage;
    this.settings = settings;
    this.self = self;
    setup =
        new JobActor.Setup(
            stage,
            partitions,
            settings.keyMemoryBytes(),
            new Throttle(settings.maxBytesPerSecond()),
            self);
  }

  @Override
  public void receive(Command command) {
    if (command instanceof Command.Due it) {
      due.add(it.partition());
    } else if (command instanceof Command.CompactNow it) {
      onCompactNow(it.partition(), it.replyTo());
    } else if (command instanceof Command.Forget it) {
      onForget(it.partition(), it.replyTo());
    } else if (command instanceof Command.Close it) {
      onClose(it.replyTo());
    } else if (command instanceof Command.Succeeded it) {
      onSucceeded(it.partition(), it.result());
    } else if (command instanceof Command.Failed it) {
      onFailed(it.partition(), it.fault());
    } else if (command instanceof Command.BackoffEnded it) {
      backingOff.remove(it.partition());
    }
    startJobs();
    counts.compactionsWaiting = due.size() + forced.size() + running.size();
  }

  private void onCompactNow(PartitionId partition, CompletableFuture<Compacted> replyTo) {
    if (closed) {
      replyTo.completeExceptionally(closing(partition));
      return;
    }
    forced.computeIfAbsent(partition, unused -> new ArrayList<>()).add(replyTo);
    var turn = running.get(partition);
    if (turn != null && turn.callers().isEmpty()) {
      // The forced job covers all that this one does, so finishing it would be work done twice.
      cancel(partition);
    }
  }

  private void onForget(PartitionId partition, CompletableFuture<Void> replyTo) {
    due.remove(partition);
    endBackoff(partition);
    var fault =
        new Fault(
            Fault.Kind.UNAVAILABLE,
            "Partition %s was not compacted: its log was deleted or closed meanwhile."
                .formatted(partition));
    fail(forced.remove(partition), fault);
    var turn = running.get(partition);
    if (turn != null) {
      fail(turn.callers(), fault);
    }
    cancel(partition).thenAccept(replyTo::complete);
  }

  private void onClose(CompletableFuture<Void> replyTo) {
    refuseAll();
    var ends = running.keySet().stream().map(this::cancel).toArray(CompletableFuture<?>[]::new);
    CompletableFuture.allOf(ends).thenAccept(replyTo::complete);
  }

  private void onSucceeded(PartitionId partition, Optional<Compacted> result) {
    endBackoff(partition);
    var callers = endTurn(partition);
    if (result.isPresent()) {
      counts.compactions.increment();
      counts.compactedAwayBytes.add(
          Math.max(0, result.get().bytesBefore() - result.get().bytesAfter()));
      LOG.debug("Partition {}: {}", partition, result.get());
      callers.forEach(caller -> caller.complete(result.get()));
    }
  }

  private void onFailed(PartitionId partition, Fault fault) {
    boolean wanted = !cancelled.contains(partition);
    var callers = endTurn(partition);
    if (wanted && isWorthRetrying(fault) && fault.kind() != Fault.Kind.INVALID) {
      counts.failedCompactions.increment();
    }
    fail(callers, fault);
    if (wanted && callers.isEmpty() && isWorthRetrying(fault)) {
      var pause = backOff(partition);
      LOG.warn("{} It is tried again in {} ms.", fault.getMessage(), pause.toMillis());
    }
  }

  private static boolean isWorthRetrying(Fault fault) {
    return fault.kind() != Fault.Kind.NOT_FOUND && fault.kind() != Fault.Kind.CLOSED;
  }

  private Duration backOff(PartitionId partition) {
    var last = lastBackoff.get(partition);
    var pause =
        Collections.min(
            List.of(
                last == null ? settings.minBackoff() : last.multipliedBy(2),
                settings.maxBackoff()));
    lastBackoff.put(partition, pause);
    backingOff.put(
        partition,
        stage.clock().schedule(pause, () -> self.tell(new Command.BackoffEnded(partition))));
    due.add(partition);
    return pause;
  }

  private void endBackoff(PartitionId partition) {
    lastBackoff.remove(partition);
    var timer = backingOff.remove(partition);
    if (timer != null) {
      timer.cancel();
    }
  }

  private void startJobs() {
    while (!closed && running.size() < settings.jobs()) {
      var next =
          Stream.concat(
                  forced.keySet().stream(),
                  due.stream().filter(partition -> !backingOff.containsKey(partition)))
              .filter(partition -> !running.containsKey(partition))
              .findFirst();
      if (next.isEmpty()) {
        return;
      }
      start(next.get());
    }
  }

  private void start(PartitionId partition) {
    var callers = forced.remove(partition);
    boolean isForced = callers != null;
    if (!isForced) {
      due.remove(partition);
    }
    Ref<JobActor.Command> job =
        stage.spawn(
            "compaction-" + partition,
            Lane.DISK,
            jobSelf -> JobActor.create(setup, partition, isForced, jobSelf));
    running.put(
        partition, new Turn(job, callers == null ? List.of() : callers, new CompletableFuture<>()));
  }

  private CompletableFuture<Void> cancel(PartitionId partition) {
    var turn = running.get(partition);
    if (turn == null) {
      return CompletableFuture.completedFuture(null);
    }
    cancelled.add(partition);
    turn.job().tell(new JobActor.Command.Cancel());
    return turn.ended();
  }

  private List<CompletableFuture<Compacted>> endTurn(PartitionId partition) {
    cancelled.remove(partition);
    var turn = Objects.requireNonNull(running.remove(partition));
    turn.job().stop();
    turn.ended().complete(null);
    return turn.callers();
  }

  private void refuseAll() {
    closed = true;
    backingOff.values().forEach(Cancellable::cancel);
    forced.forEach((partition, callers) -> fail(callers, closing(partition)));
    forced.clear();
    running.forEach((partition, turn) -> fail(turn.callers(), closing(partition)));
  }

  private static Fault closing(PartitionId partition) {
    return new Fault(
        Fault.Kind.CLOSED,
        "Partition %s was not compacted: the engine is closing.".formatted(partition));
  }

  private static void fail(@Nullable List<CompletableFuture<Compacted>> callers, Fault fault) {
    if (callers != null) {
      callers.forEach(caller -> caller.completeExceptionally(fault));
    }
  }

  @Override
  public void stopped() {
    refuseAll();
    running.values().forEach(turn -> turn.ended().complete(null));
  }
}
