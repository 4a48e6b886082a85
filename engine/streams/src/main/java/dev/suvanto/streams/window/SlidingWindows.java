package dev.suvanto.streams.window;

import dev.suvanto.streams.topology.Spans;
import java.time.Duration;

/** See {@link Windows#sliding}. An immutable value. */
public record SlidingWindows(Duration difference, Duration grace, Duration keep) {
  public SlidingWindows {
    Spans.millis("A sliding window's difference", difference);
    Spans.millis("A window's grace", grace);
    Spans.millis("The time to keep closed windows", keep);
  }

  /** Keeps a window open for records that are out of order, for this much more event time. */
  public SlidingWindows grace(Duration wait) {
    return new SlidingWindows(difference, wait, keep);
  }

  /** Keeps a window for queries for this much event time after it closes. */
  public SlidingWindows keep(Duration age) {
    return new SlidingWindows(difference, grace, age);
  }
}
