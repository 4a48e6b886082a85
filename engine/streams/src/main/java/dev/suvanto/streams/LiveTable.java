package dev.suvanto.streams;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.draft.CodecChoice;
import dev.suvanto.streams.draft.Joins;
import dev.suvanto.streams.draft.TableEdge;
import dev.suvanto.streams.join.JoinKind;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/**
 * The latest value of each key, as it changes. Functions never see a deleted row, and one that
 * returns null deletes its row.
 */
public sealed class LiveTable<K, V> permits SourceTable, Aggregated, WindowedTable {
  final Pipeline pipeline;
  final TableEdge<K, V> table;

  LiveTable(Pipeline pipeline, TableEdge<K, V> table) {
    this.pipeline = pipeline;
    this.table = table;
  }

  private <W> LiveTable<K, W> next(TableEdge<K, W> next) {
    return new LiveTable<>(pipeline, next);
  }

  /** States the codec of the values, where it cannot be inferred or another is wanted. */
  public LiveTable<K, V> valueCodec(Codec<V> codec) {
    return next(table.withValues(codec));
  }

  /** The rows that pass a test. One that stops passing is deleted. */
  public LiveTable<K, V> filter(BiPredicate<? super K, ? super V> keep) {
    return next(
        table.view(
            "filter", table.edge().values(), (key, value) -> keep.test(key, value) ? value : null));
  }

  public <R> LiveTable<K, R> mapValues(Mapper<? super V, ? extends R> mapper) {
    return next(
        table.<R>view(
            "mapValues",
            CodecChoice.valuesOf("mapValues", mapper),
            (key, value) -> mapper.apply(value)));
  }

  public <R> LiveTable<K, R> mapValues(BiMapper<? super K, ? super V, ? extends R> mapper) {
    return next(table.<R>view("mapValues", CodecChoice.valuesOf("mapValues", mapper), mapper));
  }

  /** Keeps the rows in a store of this name, where queries can read them. */
  public LiveTable<K, V> stored(String name) {
    return next(TableEdge.store(name, table.edge()));
  }

  /** Groups rows to aggregate them. A row whose group is null belongs to none. */
  public <G> GroupedTable<G, V> groupBy(Mapper<? super V, ? extends G> groupOf) {
    return GroupedTable.of(
        this, CodecChoice.<G>keysOf("groupBy", groupOf), (key, value) -> groupOf.apply(value));
  }

  public <G> GroupedTable<G, V> groupBy(BiMapper<? super K, ? super V, ? extends G> groupOf) {
    return GroupedTable.of(this, CodecChoice.<G>keysOf("groupBy", groupOf), groupOf);
  }

  /** A row for each key that both tables have. It follows changes on either side. */
  public <W, R> LiveTable<K, R> join(
      String name, LiveTable<K, W> right, BiMapper<? super V, ? super W, ? extends R> joiner) {
    return next(Joins.tables(name, JoinKind.INNER, table.edge(), right.table.edge(), joiner));
  }

  /**
   * A foreign-key join: a row for each row of this table that refers to one of the other. It
   * follows changes on either side. A null foreign key refers to nothing.
   */
  public <F, W, R> LiveTable<K, R> join(
      String name,
      LiveTable<F, W> right,
      BiFunction<? super K, ? super V, ? extends F> foreignKey,
      BiMapper<? super V, ? super W, ? extends R> joiner) {
    return next(
        Joins.byForeignKey(
            name, JoinKind.INNER, table.edge(), right.table.edge(), foreignKey, joiner));
  }

  /** A row for each key of this table, with null where the other lacks it. */
  public <W, R> LiveTable<K, R> leftJoin(
      String name, LiveTable<K, W> right, BiMapper<? super V, ? super W, ? extends R> joiner) {
    return next(Joins.tables(name, JoinKind.LEFT, table.edge(), right.table.edge(), joiner));
  }

  /** A foreign-key join with a row for each row of this table, and null where it refers to none. */
  public <F, W, R> LiveTable<K, R> leftJoin(
      String name,
      LiveTable<F, W> right,
      BiFunction<? super K, ? super V, ? extends F> foreignKey,
      BiMapper<? super V, ? super W, ? extends R> joiner) {
    return next(
        Joins.byForeignKey(
            name, JoinKind.LEFT, table.edge(), right.table.edge(), foreignKey, joiner));
  }

  /** A row for each key of either table, with null for the side that lacks it. */
  public <W, R> LiveTable<K, R> outerJoin(
      String name, LiveTable<K, W> right, BiMapper<? super V, ? super W, ? extends R> joiner) {
    return next(Joins.tables(name, JoinKind.OUTER, table.edge(), right.table.edge(), joiner));
  }

  /** The changes, with a tombstone for each deletion. */
  public RecordStream<K, V> toStream() {
    return new RecordStream<>(pipeline, table.edge().lasting(OptionalLong.empty()));
  }

  /** Writes the changes to a topic. If it is compacted, {@code engine.table} reads this table. */
  public Pipeline to(TopicSpec<K, V> topic) {
    return toStream().to(topic);
  }
}
