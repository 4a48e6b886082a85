package dev.suvanto.actors.compactor;

import java.time.Duration;

/** Spreads the work of all jobs over time. Thread-safe. */
final class Throttle {
  private final long bytesPerSecond;
  private double paidUntilMs = Double.NEGATIVE_INFINITY;

  /** A rate of zero sets no limit. */
  Throttle(long bytesPerSecond) {
    this.bytesPerSecond = bytesPerSecond;
  }

  /** Books a step's bytes, and says how long its job must pause. Idle time earns no credit. */
  synchronized Duration pauseAfter(long bytes, long startedMs, long nowMs) {
    if (bytesPerSecond == 0) {
      return Duration.ZERO;
    }
    paidUntilMs = Math.max(paidUntilMs, (double) startedMs) + 1000.0 * bytes / bytesPerSecond;
    return Duration.ofMillis((long) Math.max(paidUntilMs - nowMs, 0));
  }
}
