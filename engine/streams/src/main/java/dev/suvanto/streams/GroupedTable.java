package dev.suvanto.streams;

import dev.suvanto.codec.Codec;
import dev.suvanto.streams.draft.Aggregation;
import dev.suvanto.streams.draft.CodecChoice;
import dev.suvanto.streams.draft.Edge;
import dev.suvanto.streams.draft.TableEdge;
import dev.suvanto.streams.operator.Fold;
import dev.suvanto.streams.operator.Mark;
import dev.suvanto.streams.operator.Pair;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * The rows of a table, in groups. When a row changes or goes, its old value is taken out of its old
 * group before the new one is added. A group that loses its last row keeps its aggregate, such as a
 * count of zero, unless the remover returns null.
 */
public final class GroupedTable<G, V> {
  /** The table and the function, whose own key type no longer matters. */
  private record Rows<K, G, V>(
      TableEdge<K, V> table, BiFunction<? super K, ? super V, ? extends G> groupOf) {}

  private final Pipeline pipeline;
  private final Rows<?, G, V> rows;
  private final CodecChoice<G> groups;

  private GroupedTable(Pipeline pipeline, Rows<?, G, V> rows, CodecChoice<G> groups) {
    this.pipeline = pipeline;
    this.rows = rows;
    this.groups = groups;
  }

  static <K, G, V> GroupedTable<G, V> of(
      LiveTable<K, V> table,
      CodecChoice<G> groups,
      BiFunction<? super K, ? super V, ? extends G> groupOf) {
    return new GroupedTable<>(table.pipeline, new Rows<K, G, V>(table.table, groupOf), groups);
  }

  /** States the codec of the groups, where it cannot be inferred or another is wanted. */
  public GroupedTable<G, V> keyCodec(Codec<G> codec) {
    return new GroupedTable<>(pipeline, rows, groups.state(codec));
  }

  public Aggregated<G, Long> count(String name) {
    var changes = changes(rows, name, CodecChoice.of(Mark.CODEC), value -> Mark.PRESENT);
    return Aggregated.of(pipeline, name, Aggregation.count(changes, Fold.countChanges()));
  }

  /**
   * Folds each group's values, starting with the first. Neither function may change an argument.
   */
  public Aggregated<G, V> reduce(String name, BinaryOperator<V> adder, BinaryOperator<V> remover) {
    var input = new Aggregation.Input<>(changes(name), Fold.changes(Fold.reduce(adder), remover));
    return Aggregated.of(
        pipeline,
        name,
        new Aggregation<G, V>("reduce", List.of(input), rows.table().edge().values(), null, false));
  }

  public <A> Aggregated<G, A> aggregate(
      String name,
      Initial<A> initial,
      BiFunction<A, ? super V, A> adder,
      BiFunction<A, ? super V, A> remover) {
    Fold<Pair<V, V>, A> fold = Fold.changes(Fold.aggregate(initial, adder), remover);
    return Aggregated.of(pipeline, name, Aggregation.of(changes(name), initial, fold, null));
  }

  private Edge<G, Pair<V, V>> changes(String name) {
    return changes(rows, name, rows.table().edge().values(), value -> value);
  }

  private <K, W> Edge<G, Pair<W, W>> changes(
      Rows<K, G, V> of, String name, CodecChoice<W> values, Function<V, W> valueOf) {
    return of.table().regroup(name, groups, of.groupOf(), values, valueOf);
  }
}
