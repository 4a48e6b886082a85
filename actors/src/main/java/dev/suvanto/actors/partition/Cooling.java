package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.cold.ColdTier;
import dev.suvanto.persistence.log.HotSegment;
import dev.suvanto.persistence.log.Log;
import java.util.Optional;

/**
 * Says when one log's segments are due for cold storage. A segment is due once it is sealed,
 * flushed and stable, and its last append is older than the age.
 */
final class Cooling {
  private final PartitionId id;
  private final Log log;
  private final ColdTier tier;
  private boolean moverCalled;
  private boolean awaitsFlush;

  /**
   * When this log last got a new snapshot. A snapshot ages from then, or one that is rewritten
   * every hour would travel to cold storage and back every hour.
   */
  private long compactedAtMs = Long.MIN_VALUE;

  /** When the segments that are not due now may be. */
  private long nextMs;

  Cooling(PartitionId id, Log log, ColdTier tier) {
    this.id = id;
    this.log = log;
    this.tier = tier;
  }

  boolean appliesTo(TopicSettings settings) {
    return tier.ageMs(id, settings).isPresent();
  }

  void compacted(long nowMs) {
    compactedAtMs = nowMs;
  }

  /** Whether a segment would be due but for a flush, after which to {@link #review} again. */
  boolean awaitsFlush() {
    return awaitsFlush;
  }

  /** Calls the mover if it is time, and says when to look again, or else {@code Long.MAX_VALUE}. */
  long review(TopicSettings settings, long stableOffset, long nowMs) {
    if (moverCalled) {
      return Long.MAX_VALUE;
    }
    moverCalled = firstDue(settings, stableOffset, nowMs).isPresent();
    if (moverCalled) {
      tier.due(id);
    }
    return nextMs;
  }

  /** The mover asks again after each segment. When there is none, {@link #review} must follow. */
  Optional<HotSegment.Held> next(TopicSettings settings, long stableOffset, long nowMs) {
    var segment = firstDue(settings, stableOffset, nowMs);
    moverCalled = segment.isPresent();
    return segment.map(HotSegment::hold);
  }

  private Optional<HotSegment> firstDue(TopicSettings settings, long stableOffset, long nowMs) {
    nextMs = Long.MAX_VALUE;
    awaitsFlush = false;
    long ageMs = tier.ageMs(id, settings).orElse(-1);
    if (ageMs < 0) {
      return Optional.empty();
    }
    long snapshotEnd = log.snapshot().endOffset();
    var oldest = log.firstHotAfter(0).orElse(null);
    if (oldest != null && oldest.info().endOffset() <= snapshotEnd) {
      long writtenMs = Math.max(oldest.info().lastAppendMs(), compactedAtMs);
      if (hasCome(later(writtenMs, ageMs), nowMs)) {
        return Optional.of(oldest);
      }
      oldest = log.firstHotAfter(snapshotEnd).orElse(null);
    }
    if (oldest == null) {
      return Optional.empty();
    }
    var info = oldest.info();
    // A quiet segment is sealed only when its next append would have done so.
    long sealedMs = info.sealed() ? nowMs : later(info.firstAppendMs(), settings.segmentMs());
    long dueMs = Math.max(later(info.lastAppendMs(), ageMs), sealedMs);
    if (!hasCome(dueMs, nowMs) || info.endOffset() > stableOffset) {
      return Optional.empty();
    }
    if (!info.sealed()) {
      log.roll();
    }
    awaitsFlush = !oldest.isSettled();
    return awaitsFlush ? Optional.empty() : Optional.of(oldest);
  }

  private boolean hasCome(long atMs, long nowMs) {
    if (atMs > nowMs) {
      nextMs = Math.min(nextMs, atMs);
    }
    return atMs <= nowMs;
  }

  private static long later(long atMs, long byMs) {
    return atMs + byMs < atMs ? Long.MAX_VALUE : atMs + byMs;
  }
}
