package dev.suvanto.actors.catalog;

import java.time.Instant;

/**
 * How far a restore moves the catalog's counters. They must pass those of the original, and those
 * of every earlier restore, which has left no trace in the backup. Only the clock orders all of
 * these, so a counter is set by it, plus a margin, at a pace that no running engine keeps up. One
 * that was ahead of that at the backup stays so, which covers a clock that was wrong.
 *
 * <p>The margin that an earlier restore gave does not count as being ahead. If it did, this restore
 * would pass the next one, whose readers would then skip records. Only a clock that has not moved
 * on since the backup adds it again, as nothing else then says how far the original has got.
 */
public final class Leap {
  private static final long ORIGIN_SECONDS = Instant.parse("2026-01-01T00:00:00Z").getEpochSecond();

  /** Leaves half of an epoch's range free, whatever a clock says. */
  private static final long MAX_SECONDS = 1 << 30;

  private static final long MARGIN_SECONDS = 1_000;
  private static final long PRODUCER_IDS_PER_SECOND = 1 << 20;

  private final long takenSeconds;
  private final long nowSeconds;

  /** For a backup of the first moment that is restored at the second. */
  public Leap(long takenMs, long nowMs) {
    takenSeconds = seconds(takenMs);
    nowSeconds = Math.max(takenSeconds, seconds(nowMs));
  }

  int leaderEpoch(int before) {
    return Math.toIntExact(from(before, 1));
  }

  long producerId(long before) {
    return from(before, PRODUCER_IDS_PER_SECOND);
  }

  private long from(long before, long perSecond) {
    long dueSeconds = nowSeconds > takenSeconds ? takenSeconds + MARGIN_SECONDS : takenSeconds;
    long ahead = Math.max(0, before - dueSeconds * perSecond);
    return ahead + (nowSeconds + MARGIN_SECONDS) * perSecond;
  }

  private static long seconds(long ms) {
    return Math.min(MAX_SECONDS, Math.max(0, ms / 1000 - ORIGIN_SECONDS));
  }
}
