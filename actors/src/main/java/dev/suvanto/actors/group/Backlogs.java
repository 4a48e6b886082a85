package dev.suvanto.actors.group;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.GroupStatus.Backlog;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.routing.Lookout;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Finds what lies in a log beyond a group's position. Thread-safe. */
final class Backlogs {
  /** About how much of markers and aborted records is read to find that lag is none. */
  private static final int MAX_LOOK_AHEAD_BYTES = 4 << 20;

  private static final int MAX_REMEMBERED = 16_384;

  private record Place(PartitionId partition, int leaderEpoch, long offset) {}

  /** The lag is none unless there may be a record. */
  private record Next(boolean mayExist, OptionalLong timestampMs, Optional<Fault> fault) {
    static final Next NONE = new Next(false, OptionalLong.empty(), Optional.empty());
    static final Next UNSEEN = new Next(true, OptionalLong.empty(), Optional.empty());
  }

  private final Partitions partitions;

  /** So that a group which stands still is described again and again without reading its log. */
  private final Map<Place, Next> found = new ConcurrentHashMap<>();

  Backlogs(Partitions partitions) {
    this.partitions = partitions;
  }

  /**
   * Does not fail.
   *
   * @param inFlight whether its owner has records in hand, so that the log need not show one
   */
  CompletionStage<Backlog> of(
      Lookout lookout, PartitionId partition, Optional<LogPosition> committed, boolean inFlight) {
    return lookout
        .status(partition)
        .thenCompose(
            log ->
                lookout.whileServed(
                    partition,
                    afterAnyCut(partition, committed, log)
                        .thenCompose(position -> beyond(partition, position, log, inFlight))))
        .exceptionally(
            failure ->
                new Backlog(
                    committed,
                    Optional.empty(),
                    Optional.of(Fault.of(failure)),
                    OptionalLong.empty(),
                    OptionalLong.empty()));
  }

  /** If the log was cut behind the group, its next offset to handle is at the cut. */
  private CompletionStage<Optional<LogPosition>> afterAnyCut(
      PartitionId partition, Optional<LogPosition> committed, PartitionStatus log) {
    if (committed.filter(at -> at.leaderEpoch() < log.leaderEpoch()).isEmpty()) {
      return completedStage(committed);
    }
    var request = new FetchRequest(committed.orElseThrow(), 1, Isolation.UNCOMMITTED, false);
    return fetch(partition, request)
        .thenApply(
            result ->
                result instanceof FetchResult.Cut cut ? Optional.of(cut.resumeAt()) : committed);
  }

  private CompletionStage<Backlog> beyond(
      PartitionId partition,
      Optional<LogPosition> position,
      PartitionStatus log,
      boolean inFlight) {
    long offset = Math.max(log.startOffset(), position.map(LogPosition::offset).orElse(0L));
    long lag = Math.max(0, log.stableOffset() - offset);
    return (inFlight
            ? completedStage(Next.UNSEEN)
            : next(new Place(partition, log.leaderEpoch(), offset), log))
        .thenApply(
            next ->
                new Backlog(
                    position,
                    Optional.of(log),
                    next.fault,
                    OptionalLong.of(next.mayExist ? lag : 0),
                    next.timestampMs));
  }

  private CompletionStage<Next> next(Place place, PartitionStatus log) {
    var known = found.get(place);
    if (known != null && !log.coldMissing()) {
      return completedStage(known);
    }
    return search(place.partition, place.offset, log.stableOffset(), 1)
        .thenApply(
            next -> {
              if (next.timestampMs.isPresent()) {
                if (found.size() >= MAX_REMEMBERED) {
                  found.clear();
                }
                found.put(place, next);
              }
              return next;
            });
  }

  /** Reads one batch at first, which settles it for a group that is behind, and then ever more. */
  private CompletionStage<Next> search(
      PartitionId partition, long fromOffset, long toOffset, int creditBytes) {
    if (fromOffset >= toOffset || creditBytes > MAX_LOOK_AHEAD_BYTES) {
      return completedStage(fromOffset >= toOffset ? Next.NONE : Next.UNSEEN);
    }
    var request =
        new FetchRequest(LogPosition.at(fromOffset), creditBytes, Isolation.COMMITTED, false);
    return fetch(partition, request)
        .thenCompose(
            result -> {
              if (result instanceof FetchResult.Failed failed) {
                return completedStage(
                    new Next(true, OptionalLong.empty(), Optional.of(failed.fault())));
              }
              if (!(result instanceof FetchResult.Fetched fetched)) {
                return completedStage(Next.UNSEEN);
              }
              return fetched.batches().isEmpty()
                  ? search(partition, fetched.next().offset(), toOffset, 4 * creditBytes)
                  : completedStage(
                      new Next(
                          true,
                          OptionalLong.of(fetched.batches().get(0).maxTimestampMs()),
                          Optional.empty()));
            });
  }

  private CompletionStage<FetchResult> fetch(PartitionId partition, FetchRequest request) {
    var answer = new CompletableFuture<FetchResult>();
    partitions.fetch(partition, request, answer::complete);
    return answer;
  }
}
