package dev.suvanto.streams.operator;

import dev.suvanto.streams.state.TimedStore;

/** Arithmetic on event times, of which {@code Long.MIN_VALUE} means that there is none yet. */
public final class EventTimes {
  private EventTimes() {}

  public static long before(long timeMs, long spanMs) {
    return timeMs < Long.MIN_VALUE + spanMs ? Long.MIN_VALUE : timeMs - spanMs;
  }

  /** The greatest end in a store, or the given time if none is after it. */
  public static long lastEnd(TimedStore<?, ?> store, long afterMs) {
    long lastMs = afterMs;
    for (long endMs; (endMs = store.nextEnd(lastMs + 1)) != Long.MAX_VALUE; ) {
      lastMs = endMs;
    }
    return lastMs;
  }
}
