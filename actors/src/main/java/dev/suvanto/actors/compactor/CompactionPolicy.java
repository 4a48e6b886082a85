package dev.suvanto.actors.compactor;

import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.compaction.MergeRules;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.SegmentInfo;
import dev.suvanto.persistence.log.SnapshotInfo;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * When a log is compacted, and how far. Knows nothing of actors, disks or clocks. A log is due:
 *
 * <ul>
 *   <li>when its full segments pass the dirty ratio, for those segments;
 *   <li>when its tail passes the ratio and has waited too long for a segment to fill, or its oldest
 *       record reaches the maximum lag, for the whole tail;
 *   <li>when a tombstone's time is up, for the snapshot alone. Were the tail taken too, each purge
 *       would start the timers of new tombstones, and so breed further purges.
 * </ul>
 *
 * Nothing younger than the minimum lag or past the stable offset is ever compacted.
 */
public final class CompactionPolicy {
  private static final long NEVER = Long.MAX_VALUE;

  /** Compaction prolongs a record's life under retention by at most one such part. */
  private static final int AGE_STEPS_PER_RETENTION = 16;

  /** Such a tail repays the forces of a compaction, and every table that opens has to read it. */
  private static final long LARGE_TAIL_BYTES = 4 << 20;

  private static final long LARGE_TAIL_WAIT_MS = 60_000;

  private final long maxWaitMs;

  CompactionPolicy(Duration maxWait) {
    maxWaitMs = maxWait.toMillis();
  }

  public Verdict decide(Log log, TopicSettings settings, long stableOffset, long nowMs) {
    return decide(log.snapshot(), log.tail(), settings, stableOffset, nowMs);
  }

  /**
   * Opens a job if the log is due, and always if it is forced. Call it on the log's thread.
   *
   * @throws Fault of kind {@code INVALID}, if it is forced and the topic is not compacted
   */
  public Optional<Job> begin(
      Log log, TopicSettings settings, long stableOffset, long nowMs, boolean forced) {
    long upToOffset;
    if (forced) {
      if (!settings.compact()) {
        throw new Fault(
            Fault.Kind.INVALID,
            "The topic's cleanup.policy is delete, so it keeps every record and was not compacted. Set cleanup.policy=compact to keep only each key's latest value.");
      }
      upToOffset = reach(log.snapshot(), log.tail(), settings, stableOffset, nowMs);
    } else if (decide(log, settings, stableOffset, nowMs) instanceof Verdict.Due due) {
      upToOffset = due.upToOffset();
    } else {
      return Optional.empty();
    }
    var rules =
        new MergeRules(
            nowMs,
            appendedByMs(settings, nowMs),
            plus(nowMs, settings.deleteRetentionMs()),
            settings.retentionMs() < 0
                ? NEVER
                : Math.max(1, settings.retentionMs() / AGE_STEPS_PER_RETENTION),
            settings.compression());
    return Optional.of(
        new Job(log.beginRewrite(upToOffset), rules, log.endOffset(), log.sizeBytes()));
  }

  Verdict decide(
      SnapshotInfo snapshot,
      List<SegmentInfo> tail,
      TopicSettings settings,
      long stableOffset,
      long nowMs) {
    if (!settings.compact()) {
      return new Verdict.Nothing();
    }
    var stable = tail.stream().takeWhile(segment -> segment.baseOffset() < stableOffset).toList();
    var full =
        stable.stream()
            .takeWhile(segment -> segment.sealed() && segment.endOffset() <= stableOffset)
            .toList();
    long overdueMs = overdueMs(snapshot, stable, settings);
    long filledMs = filledMs(snapshot, full, settings);
    long expiryMs = snapshot.nextTombstoneExpiryMs().orElse(NEVER);
    if (overdueMs <= nowMs) {
      return new Verdict.Due(reach(snapshot, stable, settings, stableOffset, nowMs));
    }
    if (filledMs <= nowMs) {
      long appendedByMs = appendedByMs(settings, nowMs);
      var ripe = full.stream().takeWhile(segment -> segment.lastAppendMs() <= appendedByMs);
      return new Verdict.Due(ripe.mapToLong(SegmentInfo::endOffset).max().orElseThrow());
    }
    if (expiryMs <= nowMs) {
      return new Verdict.Due(snapshot.endOffset());
    }
    long nextMs = Math.min(overdueMs, Math.min(filledMs, expiryMs));
    return nextMs == NEVER ? new Verdict.Nothing() : new Verdict.Later(nextMs);
  }

  /** When the tail is compacted whether or not its segments are full. */
  private long overdueMs(SnapshotInfo snapshot, List<SegmentInfo> tail, TopicSettings settings) {
    if (tail.isEmpty()) {
      return NEVER;
    }
    long oldestMs = tail.get(0).firstAppendMs();
    long maxLagMs = plus(oldestMs, settings.maxCompactionLagMs());
    long waitMs = Math.min(maxWaitMs, settings.segmentMs());
    long dueMs = maxLagMs;
    long dirtyBytes = 0;
    for (var segment : tail) {
      dirtyBytes += segment.sizeBytes();
      if (passesRatio(dirtyBytes, snapshot, settings)) {
        boolean large = dirtyBytes >= LARGE_TAIL_BYTES;
        long waitedMs = plus(oldestMs, large ? Math.min(waitMs, LARGE_TAIL_WAIT_MS) : waitMs);
        long readyMs = Math.max(waitedMs, segment.firstAppendMs());
        dueMs = Math.min(dueMs, plus(readyMs, settings.minCompactionLagMs()));
      }
    }
    return dueMs;
  }

  /** When enough full segments are old enough. A restart seals a short one, which is not enough. */
  private static long filledMs(
      SnapshotInfo snapshot, List<SegmentInfo> full, TopicSettings settings) {
    long dirtyBytes = 0;
    long youngestMs = Long.MIN_VALUE;
    for (var segment : full) {
      dirtyBytes += segment.sizeBytes();
      youngestMs = Math.max(youngestMs, segment.lastAppendMs());
      if (dirtyBytes >= settings.segmentBytes() / 2
          && passesRatio(dirtyBytes, snapshot, settings)) {
        return plus(youngestMs, settings.minCompactionLagMs());
      }
    }
    return NEVER;
  }

  private static boolean passesRatio(
      long dirtyBytes, SnapshotInfo snapshot, TopicSettings settings) {
    return dirtyBytes > settings.minCleanableDirtyRatio() * (dirtyBytes + snapshot.sizeBytes());
  }

  /** The furthest that a job may go. In a segment of both ages, the merge finds the exact place. */
  private static long reach(
      SnapshotInfo snapshot,
      List<SegmentInfo> tail,
      TopicSettings settings,
      long stableOffset,
      long nowMs) {
    long appendedByMs = appendedByMs(settings, nowMs);
    long offset = snapshot.endOffset();
    for (var segment : tail) {
      if (segment.firstAppendMs() > appendedByMs || segment.baseOffset() >= stableOffset) {
        break;
      }
      offset = Math.min(segment.endOffset(), stableOffset);
      if (segment.lastAppendMs() > appendedByMs) {
        break;
      }
    }
    return offset;
  }

  /** With no minimum lag every record is old enough, even if the clock has stepped back. */
  private static long appendedByMs(TopicSettings settings, long nowMs) {
    return settings.minCompactionLagMs() == 0 ? NEVER : nowMs - settings.minCompactionLagMs();
  }

  private static long plus(long timeMs, long durationMs) {
    long sum = timeMs + durationMs;
    return sum < timeMs || durationMs == NEVER ? NEVER : sum;
  }
}
