package dev.suvanto.testkit.workload;

import dev.suvanto.testkit.TestEngine;
import java.time.Duration;
import java.time.Instant;

/**
 * The time of a run's figures. On a simulated engine it is the engine's clock. On a real one it
 * runs with the wall clock, and jumps forward whenever the engine's clock gets ahead: work takes
 * the time that it really takes, and a wait that was skipped still counts. Thread-safe.
 */
final class Stopwatch {
  private final TestEngine test;
  private final Instant start;
  private long zeroNanos = System.nanoTime();

  Stopwatch(TestEngine test) {
    this.test = test;
    start = test.now();
  }

  synchronized long nanos() {
    long engineNanos = Duration.between(start, test.now()).toNanos();
    if (test.isSimulated()) {
      return engineNanos;
    }
    long wallNanos = System.nanoTime();
    if (wallNanos - zeroNanos < engineNanos) {
      zeroNanos = wallNanos - engineNanos;
    }
    return wallNanos - zeroNanos;
  }
}
