package dev.suvanto.actors.partition;

/** Pauses that double, between two bounds. For one actor's thread. */
final class Backoff {
  private final long firstMs;
  private final long longestMs;
  private long lastMs;

  Backoff(long firstMs, long longestMs) {
    this.firstMs = firstMs;
    this.longestMs = longestMs;
  }

  long nextMs() {
    lastMs = Math.min(Math.max(2 * lastMs, firstMs), longestMs);
    return lastMs;
  }

  void reset() {
    lastMs = 0;
  }
}
