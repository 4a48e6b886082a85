package dev.suvanto.streams;

import dev.suvanto.codec.Codec;
import dev.suvanto.streams.draft.Aggregation;
import dev.suvanto.streams.draft.Edge;
import dev.suvanto.streams.operator.Fold;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;

/**
 * Records grouped by key. An aggregate leaves tombstones out, is stored under its name, where
 * queries can read it, and has the greatest timestamp of its records.
 */
public sealed class GroupedStream<K, V> permits GroupedEvents {
  final Pipeline pipeline;
  final Edge<K, V> edge;

  GroupedStream(Pipeline pipeline, Edge<K, V> edge) {
    this.pipeline = pipeline;
    this.edge = edge;
  }

  /** States the codec of the keys, where it cannot be inferred or another is wanted. */
  public GroupedStream<K, V> keyCodec(Codec<K> codec) {
    return new GroupedStream<>(pipeline, edge.withKeys(codec));
  }

  public Aggregated<K, Long> count(String name) {
    return Aggregated.of(pipeline, name, Aggregation.count(edge));
  }

  /** Folds each key's values, starting with the first. The reducer must change neither argument. */
  public Aggregated<K, V> reduce(String name, BinaryOperator<V> reducer) {
    return Aggregated.of(pipeline, name, Aggregation.reduce(edge, reducer));
  }

  /**
   * Folds each key's values into an aggregate.
   *
   * @param adder returns the new aggregate, which may be the old one changed, or null to delete it
   */
  public <A> Aggregated<K, A> aggregate(
      String name, Initial<A> initial, BiFunction<A, ? super V, A> adder) {
    return Aggregated.of(
        pipeline, name, Aggregation.of(edge, initial, Fold.aggregate(initial, adder), null));
  }

  /**
   * As {@link #aggregate(String, Initial, BiFunction)}, for an aggregate that can be made in parts.
   * Parts then cross a repartition in place of records, which is much faster.
   *
   * @param combiner gives what adding the values of its second argument to its first would have
   *     given; neither it nor the adder may return null
   */
  public <A> Aggregated<K, A> aggregate(
      String name,
      Initial<A> initial,
      BiFunction<A, ? super V, A> adder,
      BinaryOperator<A> combiner) {
    return Aggregated.of(
        pipeline, name, Aggregation.of(edge, initial, Fold.aggregate(initial, adder), combiner));
  }

  /** Starts an aggregate that other streams add to as well. */
  public <A> Cogroup<K, A> cogroup(Initial<A> initial, BiFunction<A, ? super V, A> adder) {
    return new Cogroup<>(
        pipeline, initial, Aggregation.of(edge, initial, Fold.aggregate(initial, adder), null));
  }
}
