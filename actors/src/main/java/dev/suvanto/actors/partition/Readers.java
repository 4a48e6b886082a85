package dev.suvanto.actors.partition;

import dev.suvanto.actors.partition.Command.Fetch;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.log.AbortedIndex;
import dev.suvanto.persistence.log.AbortedTransaction;
import dev.suvanto.persistence.log.CommittedFilter;
import dev.suvanto.persistence.log.Loaded;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.storage.ColdUnavailableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers one log's readers: at once from memory, through a disk thread for older batches, or, for
 * a reader at the end, as soon as there is more. Each fetch is one grant of credit, so a reader
 * that stops asking costs nothing.
 */
final class Readers {
  /** A fetch with less credit only looks at what comes next, as a group's description does. */
  private static final int LEAST_READ_BYTES = 256;

  private final Replica replica;
  private final Log log;
  private final Executor disk;
  private final RecentBatches recent;
  private final @Nullable ColdFetches cold;
  private List<Fetch> waiting = new ArrayList<>();
  private long toldStartOffset;
  private long toldTombstoneHorizon;

  /** {@code again} serves, there and then, a fetch that has had to wait. */
  Readers(Replica replica, Address<Command.Request> again) {
    this.replica = replica;
    log = replica.log();
    var host = replica.host();
    disk = host.stage().executor(Lane.DISK);
    recent = new RecentBatches(host.cacheBudget());
    cold = host.cold().isPresent() ? new ColdFetches(replica, again) : null;
    toldStartOffset = log.startOffset();
    toldTombstoneHorizon = log.snapshot().tombstoneHorizon();
  }

  RecentBatches recent() {
    return recent;
  }

  void fetch(Fetch fetch, PartitionStatus status) {
    answer(fetch, status, fetch.request.waits());
  }

  void cancel(Fetch fetch) {
    waiting.remove(fetch);
    if (cold != null) {
      cold.cancel(fetch);
    }
  }

  void appended(Batch batch) {
    recent.add(batch);
  }

  void advanced(Supplier<PartitionStatus> status, long highWatermark) {
    if (!waiting.isEmpty()) {
      answerWaiting(status.get(), true);
    }
    recent.trim(highWatermark);
  }

  /** Retention or compaction may have run. A table at the log's end must hear what it lost. */
  void logTrimmed(PartitionStatus status) {
    recent.dropBefore(Math.max(status.startOffset(), status.snapshotEndOffset()));
    if (status.startOffset() != toldStartOffset
        || status.tombstoneHorizon() != toldTombstoneHorizon) {
      toldStartOffset = status.startOffset();
      toldTombstoneHorizon = status.tombstoneHorizon();
      answerWaiting(status, false);
    }
  }

  void findTime(long timestampMs, PartitionStatus status, CompletableFuture<LogPosition> replyTo) {
    var search = log.offsetAt(timestampMs, status.stableOffset());
    replica
        .host()
        .readers(search.isCold())
        .execute(
            () -> {
              try {
                long offset = search.load().orElse(status.stableOffset());
                replyTo.complete(new LogPosition(offset, status.leaderEpoch()));
              } catch (IOException | RuntimeException | InternalError e) {
                replica.unreadable(e, replyTo::completeExceptionally);
              }
            });
  }

  /** Frees the memory, and gives up the fetches that are still unanswered. */
  List<Fetch> dismiss() {
    recent.dropBefore(Long.MAX_VALUE);
    var unanswered = waiting;
    waiting = new ArrayList<>();
    if (cold != null) {
      unanswered.addAll(cold.dismiss());
    }
    return unanswered;
  }

  private void answerWaiting(PartitionStatus status, boolean mayWait) {
    var asked = waiting;
    waiting = new ArrayList<>();
    for (var fetch : asked) {
      answer(fetch, status, mayWait);
    }
  }

  private void answer(Fetch fetch, PartitionStatus status, boolean mayWait) {
    var from = fetch.request.from();
    long offset = from.equals(LogPosition.OLDEST) ? status.startOffset() : from.offset();
    long limit = status.newest(fetch.request.isolation()).offset();
    long sharedEnd = lastSharedOffset(from, status);
    if (offset > sharedEnd) {
      fetch.replyTo.tell(new FetchResult.Cut(new LogPosition(sharedEnd, status.leaderEpoch())));
    } else if (offset < status.startOffset() || offset > status.endOffset()) {
      fetch.replyTo.tell(new FetchResult.OutOfRange(status));
    } else if (offset < limit) {
      read(fetch, offset, limit, status);
    } else if (mayWait) {
      waiting.add(fetch);
    } else {
      fetch.replyTo.tell(
          fetched(fetch.request, new Loaded(List.of(), offset), offset, aborted(), status));
    }
  }

  /** How far the log that the reader knew and this one are the same. */
  long lastSharedOffset(LogPosition from, PartitionStatus status) {
    return from.leaderEpoch() == LogPosition.NO_EPOCH || from.leaderEpoch() >= status.leaderEpoch()
        ? Long.MAX_VALUE
        : log.endOffsetOfEpoch(from.leaderEpoch());
  }

  private void read(Fetch fetch, long offset, long limit, PartitionStatus status) {
    var aborted = aborted();
    var batches = recent.read(offset, limit, fetch.request.creditBytes());
    if (!batches.isEmpty()) {
      long next = batches.get(batches.size() - 1).nextOffset();
      fetch.replyTo.tell(
          fetched(fetch.request, new Loaded(batches, next), offset, aborted, status));
      return;
    }
    var pending = log.read(offset, limit, fetch.request.creditBytes());
    if (cold != null && pending.isCold()) {
      cold.read(fetch, () -> fetched(fetch.request, pending.load(), offset, aborted, status));
      return;
    }
    disk.execute(
        () -> {
          FetchResult result;
          try {
            result = fetched(fetch.request, pending.load(), offset, aborted, status);
          } catch (ColdUnavailableException e) {
            replica.later(() -> Objects.requireNonNull(cold).failedHot(fetch, e));
            return;
          } catch (IOException | RuntimeException | InternalError e) {
            replica.unreadable(e, fetch::refuse);
            return;
          }
          fetch.replyTo.tell(result);
        });
  }

  private void count(List<Batch> batches, long fromOffset) {
    long records = 0;
    long bytes = 0;
    for (var batch : batches) {
      records +=
          batch.isControl() ? 0 : Math.min(batch.recordCount(), batch.nextOffset() - fromOffset);
      bytes += batch.sizeBytes();
    }
    if (bytes > 0) {
      replica.traffic().read().add(records, bytes);
    }
  }

  private AbortedIndex aborted() {
    return log.transactions().aborted();
  }

  private FetchResult fetched(
      FetchRequest request,
      Loaded loaded,
      long fromOffset,
      AbortedIndex index,
      PartitionStatus status) {
    var next = new LogPosition(loaded.nextOffset(), status.leaderEpoch());
    List<AbortedTransaction> aborted =
        request.isolation() == Isolation.COMMITTED
            ? index.overlapping(fromOffset, next.offset())
            : List.of();
    if (request.creditBytes() >= LEAST_READ_BYTES) {
      count(loaded.batches(), fromOffset);
    }
    if (request.raw()) {
      return new FetchResult.Fetched(loaded.batches(), fromOffset, next, status, aborted);
    }
    var data = new ArrayList<>(loaded.batches());
    data.removeIf(aborted.isEmpty() ? Batch::isControl : new CommittedFilter(aborted)::hides);
    return new FetchResult.Fetched(data, fromOffset, next, status, List.of());
  }
}
