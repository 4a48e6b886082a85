package dev.suvanto.streams;

import dev.suvanto.codec.Codec;
import dev.suvanto.streams.draft.Edge;
import dev.suvanto.streams.window.EventWindows;
import dev.suvanto.streams.window.SessionWindows;
import dev.suvanto.streams.window.SlidingWindows;
import dev.suvanto.streams.window.TimeWindows;
import java.util.function.BiFunction;

/** Records with event times, grouped by key. */
public final class GroupedEvents<K, V> extends GroupedStream<K, V> {
  GroupedEvents(Pipeline pipeline, Edge<K, V> edge) {
    super(pipeline, edge);
  }

  @Override
  public GroupedEvents<K, V> keyCodec(Codec<K> codec) {
    return new GroupedEvents<>(pipeline, edge.withKeys(codec));
  }

  @Override
  public <A> EventCogroup<K, A> cogroup(Initial<A> initial, BiFunction<A, ? super V, A> adder) {
    return new EventCogroup<>(super.cogroup(initial, adder));
  }

  public WindowedStream<K, V> window(TimeWindows windows) {
    return new WindowedStream<>(pipeline, edge, new Windowing.Timed(windows));
  }

  public WindowedStream<K, V> window(SlidingWindows windows) {
    return new WindowedStream<>(pipeline, edge, new Windowing.Sliding(windows));
  }

  public WindowedStream<K, V> window(EventWindows<? super V> windows) {
    return new WindowedStream<>(pipeline, edge, new Windowing.Between(windows));
  }

  public SessionStream<K, V> window(SessionWindows windows) {
    return new SessionStream<>(pipeline, edge, windows);
  }
}
