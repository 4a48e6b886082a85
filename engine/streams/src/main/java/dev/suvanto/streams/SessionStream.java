package dev.suvanto.streams;

import dev.suvanto.streams.draft.Aggregation;
import dev.suvanto.streams.draft.Edge;
import dev.suvanto.streams.operator.Fold;
import dev.suvanto.streams.window.SessionWindows;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;

/**
 * Records grouped by key and session. When a session grows or two merge, the old ones are deleted
 * from the result. The aggregates are those of {@link GroupedStream}.
 */
public final class SessionStream<K, V> {
  private final Pipeline pipeline;
  private final Edge<K, V> edge;
  private final SessionWindows windows;

  SessionStream(Pipeline pipeline, Edge<K, V> edge, SessionWindows windows) {
    this.pipeline = pipeline;
    this.edge = edge;
    this.windows = windows;
  }

  public WindowedTable<K, Long> count(String name) {
    return WindowedTable.sessions(pipeline, windows, name, Aggregation.count(edge), Long::sum);
  }

  /** The reducer merges sessions too. */
  public WindowedTable<K, V> reduce(String name, BinaryOperator<V> reducer) {
    return WindowedTable.sessions(
        pipeline, windows, name, Aggregation.reduce(edge, reducer), reducer);
  }

  /**
   * Folds each session's values into an aggregate.
   *
   * @param merger joins the aggregates of two sessions, the earlier first, when a record bridges
   *     them
   */
  public <A> WindowedTable<K, A> aggregate(
      String name,
      Initial<A> initial,
      BiFunction<A, ? super V, A> adder,
      BinaryOperator<A> merger) {
    var aggregation = Aggregation.of(edge, initial, Fold.aggregate(initial, adder), null);
    return WindowedTable.sessions(pipeline, windows, name, aggregation, merger);
  }
}
