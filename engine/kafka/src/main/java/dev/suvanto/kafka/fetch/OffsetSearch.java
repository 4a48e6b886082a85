package dev.suvanto.kafka.fetch;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.kafka.call.Refusal;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.protocol.Errors;

/**
 * Finds offsets in one partition by time or by leader epoch.
 *
 * @param reader runs the steps that decode batches
 */
record OffsetSearch(Partitions partitions, PartitionId id, Isolation isolation, Executor reader) {
  /** How long a search waits for a partition, which may be between leaders. */
  private static final long PATIENCE_MS = 10_000;

  /** The first read is of the one batch that the log's index has found. */
  private static final int ONE_BATCH = 1;

  private static final int SCAN_BYTES = 256 << 10;

  record Found(long offset, long timestampMs, int leaderEpoch) {}

  /** The first record with at least this timestamp. */
  CompletionStage<Optional<Found>> from(long timestampMs) {
    return partitions
        .positionAt(id, timestampMs)
        .thenCompose(position -> scan(position.offset(), timestampMs, ONE_BATCH));
  }

  /** The log's own search stops at the stable offset, and an uncommitted reader sees further. */
  private CompletionStage<Optional<Found>> scan(long offset, long timestampMs, int creditBytes) {
    return read(LogPosition.at(offset), creditBytes)
        .thenComposeAsync(
            result -> {
              if (result instanceof FetchResult.OutOfRange deleted
                  && offset < deleted.status().startOffset()) {
                return from(timestampMs);
              }
              var fetched = fetched(result);
              var found = first(fetched, timestampMs);
              return found.isPresent() || fetched.next().offset() <= offset
                  ? CompletableFuture.completedFuture(found)
                  : scan(fetched.next().offset(), timestampMs, SCAN_BYTES);
            },
            reader);
  }

  private static Optional<Found> first(FetchResult.Fetched fetched, long timestampMs) {
    for (var batch : fetched.batches()) {
      if (!batch.isControl() && batch.maxTimestampMs() >= timestampMs) {
        for (var record = batch.records(); record.next(); ) {
          if (record.timestampMs() >= timestampMs && record.offset() >= fetched.fromOffset()) {
            return Optional.of(
                new Found(record.offset(), record.timestampMs(), batch.leaderEpoch()));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** The first record with the greatest timestamp, by halving the times that are left. */
  CompletionStage<Optional<Found>> latest() {
    return from(0).thenCompose(any -> latest(any, Long.MAX_VALUE));
  }

  private CompletionStage<Optional<Found>> latest(Optional<Found> best, long atMostMs) {
    if (best.isEmpty() || best.get().timestampMs() >= atMostMs) {
      return CompletableFuture.completedFuture(best);
    }
    long middle = atMostMs - (atMostMs - best.get().timestampMs()) / 2;
    return from(middle)
        .thenCompose(
            later -> later.isPresent() ? latest(later, atMostMs) : latest(best, middle - 1));
  }

  /** Where the records of this leader epoch and all earlier ones end. */
  CompletionStage<Long> endOf(int leaderEpoch) {
    // A reader that claims to be past every offset is told how far its log and this one can agree.
    return read(new LogPosition(Long.MAX_VALUE, leaderEpoch), ONE_BATCH)
        .thenApply(
            result -> {
              if (result instanceof FetchResult.Cut cut) {
                return cut.resumeAt().offset();
              }
              if (result instanceof FetchResult.OutOfRange past) {
                return past.status().endOffset();
              }
              return fetched(result).status().endOffset();
            });
  }

  private CompletionStage<FetchResult> read(LogPosition from, int creditBytes) {
    var result = new CompletableFuture<FetchResult>();
    var request = new FetchRequest(from, creditBytes, isolation, false, /* raw= */ true);
    var asked = partitions.fetch(id, request, result::complete);
    return result
        .orTimeout(PATIENCE_MS, TimeUnit.MILLISECONDS)
        .exceptionally(
            timeout -> {
              asked.cancel();
              throw changingLeader();
            });
  }

  private FetchResult.Fetched fetched(FetchResult result) {
    if (result instanceof FetchResult.Fetched fetched) {
      return fetched;
    }
    throw result instanceof FetchResult.Failed failed ? failed.fault() : changingLeader();
  }

  private Refusal changingLeader() {
    return new Refusal(Errors.NOT_LEADER_OR_FOLLOWER, "Partition " + id + " is changing leaders.");
  }
}
