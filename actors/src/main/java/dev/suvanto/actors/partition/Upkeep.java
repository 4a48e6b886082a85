package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.compactor.Compactor;
import dev.suvanto.actors.compactor.Job;
import dev.suvanto.actors.compactor.Outcome;
import dev.suvanto.actors.compactor.Verdict;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.persistence.log.HotSegment;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.storage.DiskFullException;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one log within its retention, and calls the compactor and the mover when it is due. Its one
 * timer is set for when there is next something to do, so a quiet partition is never woken for
 * nothing.
 */
final class Upkeep {
  /** How long after an append the log is looked at, which spares the append itself. */
  private static final long AFTER_APPEND_MS = 100;

  private static final long AFTER_FULL_DISK_MS = 5_000;

  private final PartitionId id;
  private final Log log;
  private final Compactor compactor;
  private final Clock clock;
  private final Alarm alarm;
  private final @Nullable Cooling cooling;
  private boolean reviewSoon;
  private boolean compactorCalled;

  Upkeep(PartitionId id, Log log, Host host, Address<Command> self) {
    this.id = id;
    this.log = log;
    compactor = host.compactor();
    clock = host.stage().clock();
    cooling = host.cold().isPresent() ? new Cooling(id, log, host.cold().get()) : null;
    alarm = new Alarm(clock, () -> self.tell(new Command.UpkeepDue()));
  }

  static boolean isNeededBy(TopicSettings settings) {
    return settings.compact() || retains(settings);
  }

  private static boolean retains(TopicSettings settings) {
    return settings.delete() && (settings.retentionMs() >= 0 || settings.retentionBytes() >= 0);
  }

  void grew(TopicSettings settings) {
    if (!reviewSoon && (isNeededBy(settings) || (cooling != null && cooling.appliesTo(settings)))) {
      reviewSoon = true;
      alarm.ringWithin(AFTER_APPEND_MS);
    }
  }

  void review(TopicSettings settings, long stableOffset) throws IOException {
    reviewSoon = false;
    alarm.clear();
    long nowMs = clock.nowMs();
    try {
      if (retains(settings)) {
        log.retain(settings.retentionMs(), settings.retentionBytes(), stableOffset, nowMs);
        log.nextRetentionMs(settings.retentionMs()).ifPresent(atMs -> wakeAt(atMs, nowMs));
      }
      if (settings.compact() && !compactorCalled) {
        considerCompaction(settings, stableOffset, nowMs);
      }
    } catch (DiskFullException e) {
      alarm.ringWithin(AFTER_FULL_DISK_MS);
    }
    long coolsAtMs =
        cooling == null ? Long.MAX_VALUE : cooling.review(settings, stableOffset, nowMs);
    if (coolsAtMs != Long.MAX_VALUE) {
      wakeAt(coolsAtMs, nowMs);
    }
  }

  /** Whether a segment must be flushed before it can move to cold storage. */
  boolean awaitsFlush() {
    return cooling != null && cooling.awaitsFlush();
  }

  Optional<HotSegment.Held> nextToMove(TopicSettings settings, long stableOffset) {
    var segment = Objects.requireNonNull(cooling).next(settings, stableOffset, clock.nowMs());
    if (segment.isEmpty()) {
      grew(settings);
    }
    return segment;
  }

  Optional<Job> beginCompaction(TopicSettings settings, long stableOffset, boolean forced) {
    compactorCalled = false;
    // If this ends without a job, the next review asks again.
    grew(settings);
    var job = compactor.policy().begin(log, settings, stableOffset, clock.nowMs(), forced);
    compactorCalled = job.isPresent();
    return job;
  }

  void finishCompaction(Job job, Outcome outcome, TopicSettings settings) throws IOException {
    compactorCalled = false;
    grew(settings);
    if (outcome != Outcome.SWAP) {
      job.rewrite().close();
    } else if (!log.swap(job.rewrite())) {
      throw new Fault(
          Fault.Kind.UNAVAILABLE, "Partition " + id + " was cut while it was compacted.");
    } else if (cooling != null) {
      cooling.compacted(clock.nowMs());
    }
  }

  void stop() {
    alarm.clear();
  }

  private void considerCompaction(TopicSettings settings, long stableOffset, long nowMs) {
    var verdict = compactor.policy().decide(log, settings, stableOffset, nowMs);
    if (verdict instanceof Verdict.Due) {
      compactorCalled = true;
      compactor.due(id);
    } else if (verdict instanceof Verdict.Later later) {
      wakeAt(later.atMs(), nowMs);
    }
  }

  /** Work that is overdue was held back by the stable offset, and is looked at when that moves. */
  private void wakeAt(long atMs, long nowMs) {
    if (atMs > nowMs) {
      alarm.ringWithin(atMs - nowMs);
    }
  }
}
