package dev.suvanto.actors.stage;

import java.time.Duration;

/** The engine's only source of time. Thread-safe. */
public interface Clock {
  /** Milliseconds since 1970, for timestamps and ages that are stored. It may step either way. */
  long nowMs();

  /** Milliseconds from an arbitrary start, for deadlines. It never goes back. */
  long monotonicMs();

  /** Nanoseconds from an arbitrary start, to measure with and never to decide by. */
  default long monotonicNs() {
    return monotonicMs() * 1_000_000;
  }

  /** Runs a short task that does not block, once, on any thread, no sooner than the delay. */
  Cancellable schedule(Duration delay, Runnable task);
}
