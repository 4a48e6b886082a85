package dev.suvanto.actors.backup;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.persistence.backup.Inventory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One backup: makes a cut and copies it. A failover, a deleted topic or a lost lease spoils the cut
 * but not what was copied of it, so the run then makes a new cut and copies only the difference.
 */
final class BackupRun {
  private static final int MAX_SPOILT_CUTS = 20;
  private static final int PARTITIONS_AT_ONCE = 3;
  private static final long FIRST_PAUSE_MS = 250;
  private static final long FIRST_DELAY_MS = 50;
  private static final long MAX_DELAY_MS = 5_000;

  private final Parts parts;
  private final Clock clock;
  private final Destination destination;
  private final CompletableFuture<Inventory> result = new CompletableFuture<>();
  private int spoiltCuts;

  private BackupRun(Parts parts, Destination destination) {
    this.parts = parts;
    this.destination = destination;
    clock = parts.stage().clock();
  }

  /** When the stage completes, nothing writes to the destination any more. */
  static CompletionStage<Inventory> start(Parts parts, Destination destination) {
    var run = new BackupRun(parts, destination);
    run.cut();
    return run.result.exceptionallyCompose(run::abandon);
  }

  /** What cannot be removed now goes with the next backup, so only the first failure is told. */
  private CompletionStage<Inventory> abandon(Throwable failure) {
    return parts
        .onDisk(destination::abandon)
        .handle((abandoned, second) -> failure)
        .thenCompose(CompletableFuture::failedStage);
  }

  private void cut() {
    cut(clock.monotonicMs(), FIRST_PAUSE_MS, FIRST_DELAY_MS);
  }

  /** A try that fails may have lacked time, so the next has more, and comes after a longer rest. */
  private void cut(long sinceMs, long pauseMs, long delayMs) {
    long allowedMs = Math.min(pauseMs, parts.settings().maxPauseMs());
    Cut.make(parts, allowedMs)
        .whenComplete(
            (cut, failure) -> {
              if (failure == null) {
                new Copying(cut).start();
              } else if (!isPassing(failure)) {
                result.completeExceptionally(failure);
              } else if (clock.monotonicMs() - sinceMs >= parts.settings().patienceMs()) {
                giveUp(
                    "the partitions could not all be paused at once (suvanto.backup.max-pause)",
                    failure);
              } else {
                long nextDelayMs = Math.min(2 * delayMs, MAX_DELAY_MS);
                after(delayMs, () -> cut(sinceMs, 2 * allowedMs, nextDelayMs));
              }
            });
  }

  private void onCopied(Cut cut, @Nullable Throwable failure) {
    cut.close();
    if (failure == null) {
      var unused =
          parts
              .onDisk(() -> result.complete(destination.finish(cut)))
              .exceptionally(result::completeExceptionally);
    } else if (!isPassing(failure)) {
      result.completeExceptionally(failure);
    } else if (++spoiltCuts == MAX_SPOILT_CUTS) {
      giveUp("its copying was interrupted " + MAX_SPOILT_CUTS + " times", failure);
    } else {
      after(spoiltCuts * FIRST_DELAY_MS, this::cut);
    }
  }

  private void after(long delayMs, Runnable step) {
    clock.schedule(Duration.ofMillis(delayMs), () -> parts.disk().execute(step));
  }

  private void giveUp(String why, Throwable last) {
    result.completeExceptionally(
        new Fault(
            Fault.Kind.UNAVAILABLE,
            "No backup was made: %s. Earlier backups are whole. Try again when every partition can be read. The last try met this: %s"
                .formatted(why, Fault.of(last).getMessage())));
  }

  private static boolean isPassing(Throwable failure) {
    return Fault.unwrap(failure) instanceof Fault fault
        && switch (fault.kind()) {
          case NOT_LEADER, UNAVAILABLE, NOT_FOUND, CONFLICT, OUTCOME_UNKNOWN -> true;
          default -> false;
        };
  }

  /** The copying of one cut. Trouble with one partition does not stop the others. */
  private final class Copying {
    private final Cut cut;
    private final Queue<PartitionId> waiting;
    private int lanes = PARTITIONS_AT_ONCE;
    private @Nullable Throwable worst;

    Copying(Cut cut) {
      this.cut = cut;
      waiting = new ArrayDeque<>(cut.partitions());
    }

    void start() {
      for (int lane = 0; lane < PARTITIONS_AT_ONCE; lane++) {
        parts.disk().execute(this::copyNext);
      }
    }

    private void copyNext() {
      var partition = next();
      if (partition == null) {
        if (endLane()) {
          onCopied(cut, worst);
        }
        return;
      }
      new PartitionCopier(parts, destination, cut, partition)
          .run()
          .whenComplete(
              (copy, failure) -> {
                cut.release(partition);
                if (failure != null) {
                  note(failure);
                }
                parts.disk().execute(this::copyNext);
              });
    }

    private synchronized @Nullable PartitionId next() {
      return waiting.poll();
    }

    /** Says whether it was the last. */
    private synchronized boolean endLane() {
      return --lanes == 0;
    }

    private synchronized void note(Throwable failure) {
      if (worst == null || isPassing(worst)) {
        worst = failure;
      }
      if (!isPassing(failure)) {
        waiting.clear();
      }
    }
  }
}
