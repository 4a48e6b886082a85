package dev.suvanto.streams;

import dev.suvanto.streams.window.SessionWindows;
import dev.suvanto.streams.window.SlidingWindows;
import dev.suvanto.streams.window.TimeWindows;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;

/** A cogroup of streams that all have event times, so that it can have windows. */
public final class EventCogroup<K, A> extends Cogroup<K, A> {
  EventCogroup(Cogroup<K, A> streams) {
    super(streams.pipeline, streams.initial, streams.aggregation);
  }

  public <V> EventCogroup<K, A> and(GroupedEvents<K, V> other, BiFunction<A, ? super V, A> adder) {
    return new EventCogroup<>(super.and(other, adder));
  }

  public WindowedTable<K, A> aggregate(String name, TimeWindows windows) {
    return WindowedTable.of(pipeline, new Windowing.Timed(windows), name, aggregation);
  }

  public WindowedTable<K, A> aggregate(String name, SlidingWindows windows) {
    return WindowedTable.of(pipeline, new Windowing.Sliding(windows), name, aggregation);
  }

  /** See {@link SessionStream#aggregate}. */
  public WindowedTable<K, A> aggregate(
      String name, SessionWindows windows, BinaryOperator<A> merger) {
    return WindowedTable.sessions(pipeline, windows, name, aggregation, merger);
  }
}
