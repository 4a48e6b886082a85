package dev.suvanto.actors.partition;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.LogSettings;
import java.io.IOException;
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
  private final CompletionStage<Void> vacated;
  private volatile @Nullable Log log;
  private volatile boolean listed;

  /** Whether bytes past the durable mark may be in the page cache and yet never reach the disk. */
  private volatile boolean distrusted;

  private volatile long recoveredAtMs = Long.MIN_VALUE;

  /** Nothing is touched before {@code vacated}, when an earlier replica has left the folder. */
  LogHandle(PartitionId id, Host host, CompletionStage<Void> vacated) {
    this.id = id;
    this.host = host;
    this.vacated = vacated;
  }

  /** Blocks on the disk. */
  static void deleteFolder(Host host, String folder) throws IOException {
    host.storage().delete(folder);
    if (host.cluster().isPresent()) {
      host.cluster().get().heldLogs().remove(folder);
    }
  }

  /** Whether the log is among the {@link HeldLogs}, or on a lone node, which keeps no such list. */
  boolean isListed() {
    return listed;
  }

  /** For a log that has been flushed. Blocks on the disk the first time. */
  void list() throws IOException {
    if (!listed) {
      host.cluster().orElseThrow().heldLogs().add(id.folder());
      listed = true;
    }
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

  CompletionStage<Log> open(Assignment assignment) {
    int epoch = assignment.info().leaderEpoch();
    return onDisk(() -> openNow(host.settings().logSettings(assignment.settings())))
        .thenCompose(opened -> regainTrust(epoch).thenApply(trusted -> opened));
  }

  private Log openNow(LogSettings settings) throws IOException {
    abandon();
    var folder = host.storage().folder(id.folder());
    var cluster = host.cluster().orElse(null);
    listed = cluster == null;
    if (cluster != null && cluster.heldLogs().contains(id.folder())) {
      Log.requireStoredIn(folder);
    }
    var opened = Log.open(folder, settings, host.segments(), host.stage().clock().nowMs());
    log = opened;
    if (opened.endOffset() > 0) {
      list();
    }
    return opened;
  }

  /**
   * After a failure, records that others have seen may be gone. The catalog takes that into
   * account, and a new epoch tells readers.
   */
  private CompletionStage<?> regainTrust(int epoch) {
    if (!distrusted) {
      return completedStage(id);
    }
    return host.catalog()
        .raiseEpoch(id, epoch)
        .thenRun(
            () -> {
              distrusted = false;
              recoveredAtMs = host.stage().clock().monotonicMs();
            });
  }

  CompletionStage<?> close() {
    return onDisk(
        () -> {
          var open = log;
          if (open != null && !distrusted) {
            // It stays so if the last force fails.
            distrusted = true;
            open.close();
            distrusted = false;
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
          deleteFolder(host, id.folder());
          distrusted = false;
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
    CompletionStage<Void> released = log == null ? vacated : host.compactor().forget(id);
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
