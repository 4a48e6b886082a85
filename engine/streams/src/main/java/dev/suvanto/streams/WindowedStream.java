package dev.suvanto.streams;

import dev.suvanto.streams.draft.Aggregation;
import dev.suvanto.streams.draft.Edge;
import dev.suvanto.streams.operator.Fold;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;

/** Records grouped by key and window. The aggregates are those of {@link GroupedStream}. */
public final class WindowedStream<K, V> {
  private final Pipeline pipeline;
  private final Edge<K, V> edge;
  private final Windowing windowing;

  WindowedStream(Pipeline pipeline, Edge<K, V> edge, Windowing windowing) {
    this.pipeline = pipeline;
    this.edge = edge;
    this.windowing = windowing;
  }

  public WindowedTable<K, Long> count(String name) {
    return table(
        name,
        windowing.readsValues() ? Aggregation.count(edge, Fold.count()) : Aggregation.count(edge));
  }

  public WindowedTable<K, V> reduce(String name, BinaryOperator<V> reducer) {
    return table(name, Aggregation.reduce(edge, reducer));
  }

  public <A> WindowedTable<K, A> aggregate(
      String name, Initial<A> initial, BiFunction<A, ? super V, A> adder) {
    return table(name, Aggregation.of(edge, initial, Fold.aggregate(initial, adder), null));
  }

  /** See {@link GroupedStream#aggregate(String, Initial, BiFunction, BinaryOperator)}. */
  public <A> WindowedTable<K, A> aggregate(
      String name,
      Initial<A> initial,
      BiFunction<A, ? super V, A> adder,
      BinaryOperator<A> combiner) {
    return table(name, Aggregation.of(edge, initial, Fold.aggregate(initial, adder), combiner));
  }

  private <A> WindowedTable<K, A> table(String name, Aggregation<K, A> aggregation) {
    return WindowedTable.of(pipeline, windowing, name, aggregation);
  }
}
