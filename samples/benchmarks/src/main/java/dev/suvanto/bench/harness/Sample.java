package dev.suvanto.bench.harness;

/** One round's figure, and how long its clock ran. */
public record Sample(double value, long timedNanos) {
  /** For a round that began at {@code startNanos} and ends now. */
  public static Sample rate(long count, long startNanos) {
    long nanos = System.nanoTime() - startNanos;
    return new Sample(count * 1e9 / nanos, nanos);
  }

  public static Sample millis(long nanos) {
    return new Sample(nanos / 1e6, nanos);
  }

  public static Sample millisSince(long startNanos) {
    return millis(System.nanoTime() - startNanos);
  }
}
