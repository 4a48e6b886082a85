package dev.suvanto.actors.partition;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.partition.Command.Opened;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.persistence.log.Log;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Opens, closes and deletes one partition's log on the disk threads, one step at a time, each after
 * the compactor has let go of it. It outlives its actor, so that a crash leaves no file open.
 */
final class LogHandle {
  private final PartitionId id;
  private final Host host;
  private volatile @Nullable Log log;
  private volatile int epoch;

  /** Whether bytes past the durable mark may be in the page cache and yet never reach the disk. */
  private volatile boolean distrusted;

  private volatile long recoveredAtMs = Long.MIN_VALUE;

  LogHandle(PartitionId id, int epoch, Host host) {
    this.id = id;
    this.epoch = epoch;
    this.host = host;
  }

  /** Notes that a write or a force has failed. */
  void distrust() {
    distrusted = true;
  }

  boolean isDistrusted() {
    return distrusted;
  }

  /** Whether the last recovery from a failure was less than this long ago. */
  boolean isFresh(long withinMs) {
    return recoveredAtMs > host.stage().clock().monotonicMs() - withinMs;
  }

  CompletionStage<Opened> open(TopicSettings settings) {
    var logSettings = host.settings().logSettings(settings);
    var folder = host.storage().folder(id.folder());
    var clock = host.stage().clock();
    return onDisk(
            () -> {
              abandon();
              var opened = Log.open(folder, logSettings, host.segments(), clock.nowMs());
              log = opened;
              return opened;
            })
        .thenCompose(opened -> epochToServeIn().thenApply(serving -> new Opened(opened, serving)));
  }

  /** After a failure, records that readers have seen may be gone. A new epoch tells them so. */
  private CompletionStage<Integer> epochToServeIn() {
    if (!distrusted) {
      return completedStage(epoch);
    }
    return host.catalog()
        .raiseEpoch(id, epoch)
        .thenApply(
            raised -> {
              epoch = raised;
              distrusted = false;
              recoveredAtMs = host.stage().clock().monotonicMs();
              return raised;
            });
  }

  CompletionStage<?> close() {
    return onDisk(
        () -> {
          var open = log;
          if (open != null && !distrusted) {
            open.close();
            log = null;
          }
          abandon();
          return id;
        });
  }

  CompletionStage<?> delete() {
    return onDisk(
        () -> {
          abandon();
          host.storage().delete(id.folder());
          return id;
        });
  }

  /** Releases the log and writes nothing. No other thread may be using it. */
  void abandon() {
    var open = log;
    log = null;
    if (open != null) {
      open.abandon();
    }
  }

  private <T> CompletionStage<T> onDisk(Callable<T> work) {
    CompletionStage<Void> released =
        log == null ? completedStage(null) : host.compactor().forget(id);
    return released.thenApplyAsync(
        free -> {
          try {
            return work.call();
          } catch (Exception | InternalError e) {
            throw StorageFaults.refusal(id, e);
          }
        },
        host.stage().executor(Lane.DISK));
  }
}
