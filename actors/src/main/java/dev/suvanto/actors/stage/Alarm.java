package dev.suvanto.actors.stage;

import java.time.Duration;

/** One timer that keeps the earliest of the times it is asked for. For one actor's thread. */
public final class Alarm {
  /** A longer wait is made in several steps, which keeps sums of times from overflowing. */
  private static final long MAX_DELAY_MS = Duration.ofDays(365).toMillis();

  private static final long UNSET = Long.MAX_VALUE;

  private final Clock clock;
  private final Runnable ring;
  private Cancellable timer = Cancellable.NOTHING;
  private long dueMs = UNSET;

  public Alarm(Clock clock, Runnable ring) {
    this.clock = clock;
    this.ring = ring;
  }

  public boolean isSet() {
    return dueMs != UNSET;
  }

  public void ringWithin(long delayMs) {
    long boundedMs = Math.min(Math.max(delayMs, 0), MAX_DELAY_MS);
    long atMs = clock.monotonicMs() + boundedMs;
    if (atMs < dueMs) {
      timer.cancel();
      dueMs = atMs;
      timer = clock.schedule(Duration.ofMillis(boundedMs), ring);
    }
  }

  /**
   * By the monotonic clock; {@code Long.MAX_VALUE} for never. It reads no clock unless that is
   * sooner than it is set for, so it is cheap to ask on every turn.
   */
  public void ringBy(long atMs) {
    if (atMs < dueMs) {
      ringWithin(atMs - clock.monotonicMs());
    }
  }

  /** Also called when it has rung, so that it can be set again. */
  public void clear() {
    timer.cancel();
    timer = Cancellable.NOTHING;
    dueMs = UNSET;
  }
}
