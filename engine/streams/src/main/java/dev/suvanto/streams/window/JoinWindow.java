package dev.suvanto.streams.window;

import dev.suvanto.streams.topology.Spans;
import java.time.Duration;

/**
 * How far apart two records may be and still join: the right one from {@code before} the left one
 * to {@code after} it, both included. An immutable value.
 */
public record JoinWindow(Duration before, Duration after, Duration grace) {
  public JoinWindow {
    Spans.millis("A join's reach into the past", before);
    Spans.millis("A join's reach into the future", after);
    Spans.millis("A join's grace", grace);
  }

  /** Either record may be the earlier one. */
  public static JoinWindow within(Duration difference) {
    return of(difference, difference);
  }

  public static JoinWindow of(Duration before, Duration after) {
    return new JoinWindow(before, after, Duration.ZERO);
  }

  /** Waits this much more event time for a partner that is out of order. */
  public JoinWindow grace(Duration wait) {
    return new JoinWindow(before, after, wait);
  }
}
