package dev.suvanto.streams.task;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.Membership;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.streams.progress.Checkpoint;
import dev.suvanto.streams.progress.Progress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A task's accounts: its counts and rate, its checkpoints, and what follows from a commit. */
final class Ledger {
  private static final long RATE_SPAN_MS = 1_000;
  private static final long PUBLISH_INTERVAL_MS = 1_000;

  private record Reading(long atMs, long read) {}

  long read;
  long late;
  long failed;
  private final long writtenBefore;
  private final Workplace at;
  private final Membership membership;
  private final long generation;
  private final Set<PartitionId> repartitions;
  private final Map<PartitionId, LogPosition> unpublished = new LinkedHashMap<>();
  private Reading older;
  private Reading newer;
  private long publishedAtMs;

  Ledger(Workplace at, Membership membership, Progress progress) {
    this.at = at;
    this.membership = membership;
    var counts =
        progress
            .of(at.section().name(), at.partition())
            .map(Checkpoint::counts)
            .orElse(Checkpoint.Counts.NONE);
    read = counts.read();
    writtenBefore = counts.written();
    late = counts.late();
    failed = counts.failed();
    generation = progress.manifest().orElseThrow().generation();
    var setup = at.setup();
    repartitions =
        at.section().entries().stream()
            .filter(entry -> entry.isRepartition())
            .map(entry -> setup.topic(setup.plan().topicOf(entry)).partition(at.partition()))
            .collect(Collectors.toSet());
    publishedAtMs = setup.clock().monotonicMs();
    older = new Reading(publishedAtMs, read);
    newer = older;
  }

  Checkpoint checkpoint(List<Checkpoint.Lane> lanes, Map<String, Long> watermarks, long written) {
    var clock = at.setup().clock();
    var now = new Reading(clock.monotonicMs(), read);
    if (now.atMs() - newer.atMs() >= RATE_SPAN_MS) {
      older = newer;
      newer = now;
    }
    return new Checkpoint(
        Progress.VERSION,
        generation,
        at.section().name(),
        at.partition(),
        clock.nowMs(),
        lanes,
        watermarks,
        new Checkpoint.Counts(read, writtenBefore + written, late, failed),
        1_000.0 * (read - older.read()) / Math.max(RATE_SPAN_MS / 10, now.atMs() - older.atMs()),
        lanes.stream().allMatch(Checkpoint.Lane::ended));
  }

  void committed(Map<PartitionId, LogPosition> positions) {
    positions.forEach(
        (partition, position) -> {
          if (position.offset() > 0) {
            unpublished.put(partition, position);
          }
        });
  }

  /** Publishes if that is due, and gives the monotonic time at which it next is. */
  long review(long nowMs) {
    if (!unpublished.isEmpty() && nowMs >= publishedAtMs + PUBLISH_INTERVAL_MS) {
      publishedAtMs = nowMs;
      publish();
    }
    return unpublished.isEmpty() ? Long.MAX_VALUE : publishedAtMs + PUBLISH_INTERVAL_MS;
  }

  /**
   * Purges the repartitions, and shows the positions in the group, where tools look for lag. The
   * task relies on neither, so a failure waits for the next time.
   */
  void publish() {
    if (unpublished.isEmpty()) {
      return;
    }
    var partitions = at.setup().context().node().partitions();
    unpublished.forEach(
        (partition, position) -> {
          if (repartitions.contains(partition)) {
            partitions.deleteBefore(partition, position.offset());
          }
        });
    membership.commit(new LinkedHashMap<>(unpublished));
    unpublished.clear();
  }
}
