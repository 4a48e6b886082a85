package dev.suvanto.actors.stage;

/** Pauses that double, between two bounds. For one actor's thread. */
public final class Backoff {
  private final long firstMs;
  private final long longestMs;
  private long lastMs;

  public Backoff(long firstMs, long longestMs) {
    this.firstMs = firstMs;
    this.longestMs = longestMs;
  }

  public long nextMs() {
    lastMs = Math.min(Math.max(2 * lastMs, firstMs), longestMs);
    return lastMs;
  }

  public void reset() {
    lastMs = 0;
  }
}
