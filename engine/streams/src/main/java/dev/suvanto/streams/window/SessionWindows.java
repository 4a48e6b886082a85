package dev.suvanto.streams.window;

import dev.suvanto.streams.topology.Spans;
import java.time.Duration;

/** See {@link Windows#session}. An immutable value. */
public record SessionWindows(Duration gap, Duration grace, Duration keep) {
  public SessionWindows {
    Spans.millis("A session's gap", gap);
    Spans.millis("A window's grace", grace);
    Spans.millis("The time to keep closed windows", keep);
  }

  /** Keeps a window open for records that are out of order, for this much more event time. */
  public SessionWindows grace(Duration wait) {
    return new SessionWindows(gap, wait, keep);
  }

  /** Keeps a window for queries for this much event time after it closes. */
  public SessionWindows keep(Duration age) {
    return new SessionWindows(gap, grace, age);
  }
}
