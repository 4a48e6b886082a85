package dev.suvanto.streams.window;

import dev.suvanto.streams.topology.Spans;
import java.time.Duration;
import java.util.function.Predicate;

/** See {@link Windows#between}. An immutable value. */
public record EventWindows<V>(
    Predicate<? super V> opens,
    Predicate<? super V> closes,
    Duration timeout,
    Duration grace,
    Duration keep) {
  public EventWindows {
    Spans.positiveMillis("A window's timeout", timeout);
    Spans.millis("A window's grace", grace);
    Spans.millis("The time to keep closed windows", keep);
  }

  /** Holds each record for this much event time, so that earlier ones can still go before it. */
  public EventWindows<V> grace(Duration wait) {
    return new EventWindows<>(opens, closes, timeout, wait, keep);
  }

  /** Keeps a window for queries for this much event time after it closes. */
  public EventWindows<V> keep(Duration age) {
    return new EventWindows<>(opens, closes, timeout, grace, age);
  }
}
