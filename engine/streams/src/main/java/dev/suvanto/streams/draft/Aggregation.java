package dev.suvanto.streams.draft;

import dev.suvanto.codec.Codec;
import dev.suvanto.streams.operator.Fold;
import dev.suvanto.streams.operator.Mark;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an aggregate makes of its inputs.
 *
 * @param merge joins two partial results, if that can be done before a repartition
 * @param mutable whether the folds may change a result in place
 */
public record Aggregation<K, A>(
    String kind,
    List<Input<K, ?, A>> inputs,
    CodecChoice<A> results,
    @Nullable Fold<A, A> merge,
    boolean mutable) {

  /** One input, and how each of its values is added. */
  public record Input<K, V, A>(Edge<K, V> edge, Fold<V, A> fold) {}

  public static <K, V> Aggregation<K, Long> count(Edge<K, V> edge, Fold<V, Long> fold) {
    return new Aggregation<>(
        "count",
        List.of(new Input<>(edge, fold)),
        CodecChoice.of(Codec.int64()),
        Fold.sum(),
        false);
  }

  /** Counts records. Their values are dropped before a repartition, and so need no codec. */
  public static <K, V> Aggregation<K, Long> count(Edge<K, V> edge) {
    if (edge.placement().together()) {
      return count(edge, Fold.count());
    }
    return count(
        edge.step(
            "dropValues",
            CodecChoice.of(Mark.CODEC),
            out ->
                (key, value, timeMs) ->
                    out.accept(key, value == null ? null : Mark.PRESENT, timeMs)),
        Fold.count());
  }

  public static <K, V> Aggregation<K, V> reduce(Edge<K, V> edge, BinaryOperator<V> reducer) {
    return new Aggregation<>(
        "reduce", List.of(new Input<>(edge, Fold.reduce(reducer))), edge.values(), null, false);
  }

  public static <K, V, A, I extends Supplier<A> & Serializable> Aggregation<K, A> of(
      Edge<K, V> edge, I initial, Fold<V, A> fold, @Nullable BinaryOperator<A> combiner) {
    return new Aggregation<>(
        "aggregate",
        List.of(new Input<>(edge, fold)),
        CodecChoice.valuesOf("aggregate", initial),
        combiner == null ? null : Fold.reduce(combiner),
        true);
  }

  /** This with one more input. */
  public <V> Aggregation<K, A> and(Edge<K, V> edge, Fold<V, A> fold) {
    var all = new ArrayList<>(inputs);
    all.add(new Input<>(edge, fold));
    return new Aggregation<>(kind, List.copyOf(all), results, null, mutable);
  }

  List<Edge<K, ?>> edges() {
    return inputs.stream().<Edge<K, ?>>map(Input::edge).toList();
  }
}
