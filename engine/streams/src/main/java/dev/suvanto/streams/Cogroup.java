package dev.suvanto.streams;

import dev.suvanto.streams.draft.Aggregation;
import dev.suvanto.streams.operator.Fold;
import java.util.function.BiFunction;

/** Several streams with one type of key, which add to one aggregate. An immutable value. */
public sealed class Cogroup<K, A> permits EventCogroup {
  final Pipeline pipeline;
  final Initial<A> initial;
  final Aggregation<K, A> aggregation;

  Cogroup(Pipeline pipeline, Initial<A> initial, Aggregation<K, A> aggregation) {
    this.pipeline = pipeline;
    this.initial = initial;
    this.aggregation = aggregation;
  }

  public <V> Cogroup<K, A> and(GroupedStream<K, V> other, BiFunction<A, ? super V, A> adder) {
    return new Cogroup<>(
        pipeline, initial, aggregation.and(other.edge, Fold.aggregate(initial, adder)));
  }

  public Aggregated<K, A> aggregate(String name) {
    return Aggregated.of(pipeline, name, aggregation);
  }
}
