package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.stage.Clock;
import java.time.Instant;
import java.time.InstantSource;

/** The stage's deadline clock in the form that MicroRaft takes, which must never step back. */
record MonotonicClock(Clock clock) implements InstantSource {
  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(clock.monotonicMs());
  }
}
