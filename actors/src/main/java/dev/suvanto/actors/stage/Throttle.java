package dev.suvanto.actors.stage;

import java.time.Duration;

/** Spreads the bytes of many jobs over time. Thread-safe. */
public final class Throttle {
  private final long bytesPerSecond;
  private double paidUntilMs = Double.NEGATIVE_INFINITY;

  /** A rate of zero sets no limit. */
  public Throttle(long bytesPerSecond) {
    this.bytesPerSecond = bytesPerSecond;
  }

  /** Books a step's bytes, and says how long its job must pause. Idle time earns no credit. */
  public synchronized Duration pauseAfter(long bytes, long startedMs, long nowMs) {
    if (bytesPerSecond == 0) {
      return Duration.ZERO;
    }
    paidUntilMs = Math.max(paidUntilMs, (double) startedMs) + 1000.0 * bytes / bytesPerSecond;
    return Duration.ofMillis((long) Math.max(paidUntilMs - nowMs, 0));
  }
}
