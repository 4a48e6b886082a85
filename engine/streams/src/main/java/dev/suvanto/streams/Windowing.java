package dev.suvanto.streams;

import dev.suvanto.streams.draft.Aggregate;
import dev.suvanto.streams.draft.Aggregation;
import dev.suvanto.streams.window.EventWindows;
import dev.suvanto.streams.window.SlidingWindows;
import dev.suvanto.streams.window.TimeWindows;
import java.time.Duration;

/** One kind of window that needs no merger, as a step plans it. */
sealed interface Windowing {
  <K, A> Aggregate<K, A> aggregate(String name, Aggregation<K, A> aggregation);

  /** How long after its end a window can change or be read. */
  Duration lifetime();

  default boolean readsValues() {
    return false;
  }

  /** See {@link TimeWindows}. */
  record Timed(TimeWindows windows) implements Windowing {
    @Override
    public <K, A> Aggregate<K, A> aggregate(String name, Aggregation<K, A> aggregation) {
      return Aggregate.in(windows, name, aggregation);
    }

    @Override
    public Duration lifetime() {
      return windows.grace().plus(windows.keep());
    }
  }

  /** See {@link SlidingWindows}. */
  record Sliding(SlidingWindows windows) implements Windowing {
    @Override
    public <K, A> Aggregate<K, A> aggregate(String name, Aggregation<K, A> aggregation) {
      return Aggregate.in(windows, name, aggregation);
    }

    @Override
    public Duration lifetime() {
      return windows.grace().plus(windows.keep());
    }
  }

  /** See {@link EventWindows}. */
  record Between(EventWindows<?> windows) implements Windowing {
    @Override
    public <K, A> Aggregate<K, A> aggregate(String name, Aggregation<K, A> aggregation) {
      return Aggregate.in(windows, name, aggregation);
    }

    @Override
    public Duration lifetime() {
      return windows.keep();
    }

    @Override
    public boolean readsValues() {
      return true;
    }
  }
}
