package dev.suvanto.streams.window;

import dev.suvanto.streams.topology.Spans;
import java.time.Duration;

/** Windows that depend on time alone, made by {@link Windows}. An immutable value. */
public record TimeWindows(String name, WindowAssigner assigner, Duration grace, Duration keep) {
  public TimeWindows {

    Spans.millis("A window's grace", grace);
    Spans.millis("The time to keep closed windows", keep);
  }

  /** Keeps a window open for records that are out of order, for this much more event time. */
  public TimeWindows grace(Duration wait) {
    return new TimeWindows(name, assigner, wait, keep);
  }

  /** Keeps a window for queries for this much event time after it closes. */
  public TimeWindows keep(Duration age) {
    return new TimeWindows(name, assigner, grace, age);
  }
}
