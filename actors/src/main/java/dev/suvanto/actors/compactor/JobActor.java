package dev.suvanto.actors.compactor;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.actors.stage.Throttle;
import dev.suvanto.persistence.batch.CorruptBatchException;
import dev.suvanto.persistence.compaction.Merge;
import dev.suvanto.persistence.compaction.Rewriter;
import dev.suvanto.persistence.journal.Purge;
import dev.suvanto.persistence.log.DamagedLogException;
import dev.suvanto.persistence.storage.ColdUnavailableException;
import dev.suvanto.persistence.storage.DiskFullException;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one job from its partition, merges it one step a message, and hands it back. It tells the
 * compactor how that went exactly once, after the partition has the job again.
 */
final class JobActor implements Actor<JobActor.Command> {
  sealed interface Command {
    record Begun(Optional<Job> job) implements Command {}

    record Step() implements Command {}

    record Cancel() implements Command {}
  }

  /** What all jobs of a compactor share. */
  record Setup(
      Stage stage,
      Compactable partitions,
      int keyMemoryBytes,
      Throttle throttle,
      Address<CompactorActor.Command> compactor) {}

  private static final Logger LOG = LoggerFactory.getLogger(JobActor.class);

  private final Setup setup;
  private final PartitionId partition;
  private final Address<Command> self;
  private @Nullable Job job;
  private @Nullable Rewriter merge;
  private Cancellable pause = Cancellable.NOTHING;
  private boolean cancelled;

  private JobActor(Setup setup, PartitionId partition, Address<Command> self) {
    this.setup = setup;
    this.partition = partition;
    this.self = self;
  }

  static JobActor create(
      Setup setup, PartitionId partition, boolean forced, Address<Command> self) {
    var actor = new JobActor(setup, partition, self);
    setup
        .partitions()
        .begin(partition, forced)
        .whenComplete(
            (job, failure) -> {
              if (failure == null) {
                self.tell(new Command.Begun(job));
              } else {
                actor.reportFailure(failure);
              }
            });
    return actor;
  }

  @Override
  public void receive(Command command) {
    if (command instanceof Command.Begun begun) {
      begun.job().ifPresentOrElse(this::onBegun, () -> reportSuccess(Optional.empty()));
    } else if (command instanceof Command.Cancel) {
      cancelled = true;
      onStep();
    } else {
      onStep();
    }
  }

  private void onBegun(Job begun) {
    job = begun;
    long seed = setup.stage().random().nextLong();
    merge =
        partition.isJournal()
            ? new Purge(begun.rewrite(), begun.rules().nowMs())
            : new Merge(begun.rewrite(), begun.rules(), setup.keyMemoryBytes(), seed);
    onStep();
  }

  private void onStep() {
    if (job == null || merge == null) {
      return;
    }
    if (cancelled) {
      abandon(
          new Fault(Fault.Kind.UNAVAILABLE, "The compaction of " + partition + " was stopped."));
    } else if (merge.isDone()) {
      complete(job, merge);
    } else {
      work(merge);
    }
  }

  private void work(Rewriter current) {
    var clock = setup.stage().clock();
    long startedMs = clock.monotonicMs();
    long bytes;
    try {
      bytes = current.step();
    } catch (IOException e) {
      abandon(e);
      return;
    }
    var delay = setup.throttle().pauseAfter(bytes, startedMs, clock.monotonicMs());
    if (delay.isZero()) {
      self.tell(new Command.Step());
    } else {
      pause = clock.schedule(delay, () -> self.tell(new Command.Step()));
    }
  }

  private void complete(Job done, Rewriter finished) {
    var result = done.resultOf(finished);
    letGo();
    setup
        .partitions()
        .finish(partition, done, finished.hasRewritten() ? Outcome.SWAP : Outcome.ABANDON)
        .whenComplete(
            (unused, failure) -> {
              if (failure == null) {
                reportSuccess(Optional.of(result));
              } else {
                reportFailure(failure);
              }
            });
  }

  private void abandon(Throwable reason) {
    var failed = job;
    letGo();
    if (failed == null) {
      reportFailure(reason);
      return;
    }
    // Frees the space at once, and on this lane, which may wait for the disk.
    failed.rewrite().close();
    setup
        .partitions()
        .finish(
            partition,
            failed,
            reason instanceof DamagedLogException ? Outcome.DAMAGED : Outcome.ABANDON)
        .whenComplete((unused, ignored) -> reportFailure(reason));
  }

  @Override
  public void failed(Command command, RuntimeException fault) {
    abandon(fault);
  }

  /** The log closes the rewrite when it is itself closed or abandoned. */
  @Override
  public void stopped() {
    letGo();
  }

  private void letGo() {
    pause.cancel();
    var open = merge;
    job = null;
    merge = null;
    if (open != null) {
      try {
        open.close();
      } catch (IOException e) {
        LOG.warn("Could not close a segment of {} after reading it", partition, e);
      }
    }
  }

  private void reportSuccess(Optional<Compacted> result) {
    setup.compactor().tell(new CompactorActor.Command.Succeeded(partition, result));
  }

  private void reportFailure(Throwable failure) {
    setup.compactor().tell(new CompactorActor.Command.Failed(partition, explain(failure)));
  }

  private Fault explain(Throwable failure) {
    var cause = Fault.unwrap(failure);
    if (cause instanceof Fault fault) {
      return fault;
    }
    if (cause instanceof DiskFullException) {
      return fault(
          Fault.Kind.DISK_FULL,
          "The disk has no room for its new snapshot. Its log is unchanged. Free some space.",
          cause);
    }
    if (cause instanceof DamagedLogException) {
      return fault(Fault.Kind.DAMAGED, cause.getMessage(), cause);
    }
    if (cause instanceof ColdUnavailableException) {
      return fault(Fault.Kind.COLD_MISSING, cause.getMessage(), cause);
    }
    var kind = cause instanceof CorruptBatchException ? Fault.Kind.DAMAGED : Fault.Kind.UNAVAILABLE;
    return fault(kind, cause + ". No record is lost.", cause);
  }

  private Fault fault(Fault.Kind kind, @Nullable String why, Throwable cause) {
    return new Fault(kind, "Partition %s was not compacted. %s".formatted(partition, why), cause);
  }
}
