package dev.suvanto.streams.task;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.Membership;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.streams.plan.Names;
import dev.suvanto.streams.progress.Checkpoint;
import dev.suvanto.streams.progress.Progress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A task's accounts: its counts and rate, its checkpoints, and what follows from a commit. */
final class Ledger {
  private static final long RATE_SPAN_MS = 1_000;
  private static final long PUBLISH_INTERVAL_MS = 1_000;

  /** A purge makes and deletes files, so a quiet repartition waits for this much, or this long. */
  private static final long PURGE_BYTES = 1 << 20;

  private static final long PURGE_INTERVAL_MS = 60_000;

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
  private final Map<PartitionId, LogPosition> unpurged = new LinkedHashMap<>();
  private final List<Checkpoint.Lane> storedLanes;
  private final Optional<Checkpoint> beforeEdit;
  private final Throughput throughput;
  private Checkpoint.Counts counted;
  private long passedBytes;
  private long purgedBytes;
  private long purgedAtMs;
  private Reading older;
  private Reading newer;
  private long publishedAtMs;

  Ledger(Workplace at, Membership membership, Progress progress) {
    this.at = at;
    this.membership = membership;
    var stored = progress.of(at.section().name(), at.partition());
    var counts = stored.map(Checkpoint::counts).orElse(Checkpoint.Counts.NONE);
    counted = counts;
    throughput = Throughput.of(at.setup().context());
    read = counts.read();
    writtenBefore = counts.written();
    late = counts.late();
    failed = counts.failed();
    generation = progress.manifest().orElseThrow().generation();
    storedLanes =
        stored.filter(c -> c.generation() == generation).map(Checkpoint::lanes).orElse(List.of());
    beforeEdit = stored.filter(c -> c.generation() != generation);
    var setup = at.setup();
    repartitions =
        at.section().entries().stream()
            .filter(entry -> entry.isRepartition())
            .map(entry -> setup.topic(setup.plan().topicOf(entry)).partition(at.partition()))
            .collect(Collectors.toSet());
    publishedAtMs = setup.clock().monotonicMs();
    purgedAtMs = publishedAtMs;
    older = new Reading(publishedAtMs, read);
    newer = older;
  }

  /** Whether the checkpoint that it started from was of this very pipeline, at these positions. */
  boolean resumedAt(List<Checkpoint.Lane> lanes) {
    return lanes.equals(storedLanes);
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

  /**
   * What this checkpoint would overwrite and another task may yet need, since an edit has moved an
   * input or a step to it.
   */
  Optional<Checkpoint> leftBehind(Checkpoint next) {
    return beforeEdit
        .map(
            old -> old.keeping(this::isReadElsewhere, name -> !next.watermarks().containsKey(name)))
        .filter(left -> !left.lanes().isEmpty() || !left.watermarks().isEmpty());
  }

  private boolean isReadElsewhere(String input) {
    var plan = at.setup().plan();
    return plan.sections().stream()
        .filter(section -> !section.equals(at.section()))
        .flatMap(section -> section.entries().stream())
        .anyMatch(entry -> plan.topicOf(entry).equals(Names.topicOf(input)));
  }

  /** Adds what a checkpoint has gained, once it is committed, to this node's metrics. */
  void count(Checkpoint committed) {
    throughput.add(at.setup().plan().name(), counted, committed.counts());
    counted = committed.counts();
  }

  /** The bytes are all that the task has fetched from repartitions so far. */
  void committed(Map<PartitionId, LogPosition> positions, long repartitionedBytes) {
    passedBytes = repartitionedBytes;
    positions.forEach(
        (partition, position) -> {
          if (position.offset() > 0) {
            unpublished.put(partition, position);
            if (repartitions.contains(partition)) {
              unpurged.put(partition, position);
            }
          }
        });
  }

  /** Publishes and purges if that is due, and gives the monotonic time at which it next is. */
  long review(long nowMs) {
    if (nowMs >= publishDueMs()) {
      publishedAtMs = nowMs;
      publish();
    }
    if (nowMs >= purgeDueMs()) {
      purgedAtMs = nowMs;
      purge();
    }
    return Math.min(publishDueMs(), purgeDueMs());
  }

  /** Leaves nothing for later. The task relies on neither, so a failure does no harm. */
  void close() {
    publish();
    purge();
  }

  private long publishDueMs() {
    return unpublished.isEmpty() ? Long.MAX_VALUE : publishedAtMs + PUBLISH_INTERVAL_MS;
  }

  private long purgeDueMs() {
    long waitMs = passedBytes - purgedBytes < PURGE_BYTES ? PURGE_INTERVAL_MS : PUBLISH_INTERVAL_MS;
    return unpurged.isEmpty() ? Long.MAX_VALUE : purgedAtMs + waitMs;
  }

  /** Shows the positions in the group, where tools look for lag. */
  private void publish() {
    if (!unpublished.isEmpty()) {
      membership.commit(new LinkedHashMap<>(unpublished));
      unpublished.clear();
    }
  }

  private void purge() {
    var partitions = at.setup().context().node().partitions();
    unpurged.forEach(
        (partition, position) -> partitions.deleteBefore(partition, position.offset()));
    unpurged.clear();
    purgedBytes = passedBytes;
  }
}
