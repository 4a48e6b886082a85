package dev.suvanto.streams.draft;

import static java.util.Objects.requireNonNull;

import dev.suvanto.codec.Codec;
import dev.suvanto.streams.operator.Materialize;
import dev.suvanto.streams.operator.Pair;
import dev.suvanto.streams.operator.Regroup;
import dev.suvanto.streams.state.Format;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.topology.Port;
import dev.suvanto.streams.topology.Step;
import java.util.List;
import java.util.WeakHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The changes of a table, in which a null value deletes its key, and the way to look its rows up. A
 * table is stored only if something needs it to be.
 */
public final class TableEdge<K, V> {
  /** A store, and how a task reads a row from it. */
  record Reading<K, V>(
      StoreSpec<?> store, Function<OperatorContext, Function<K, @Nullable V>> open) {}

  /**
   * Rows to look up.
   *
   * @param changes leave the step that writes them, whose keys are hashed
   */
  record Lookup<K, V>(Edge<K, ?> changes, Function<Build, Reading<K, V>> reading) {}

  /** The step that stores a table in one build. */
  record Kept<K, V>(Port changes, Reading<K, V> reading) {}

  private final String name;
  private final Edge<K, V> edge;
  private final Function<TableEdge<K, V>, Lookup<K, V>> makeLookup;
  private final BiFunction<Build, Codec<K>, Kept<K, V>> makeCopy;
  private @Nullable Lookup<K, V> lookup;

  private TableEdge(
      String name, Edge<K, V> edge, Function<TableEdge<K, V>, Lookup<K, V>> makeLookup) {
    this(
        name,
        edge,
        makeLookup,
        (build, keys) -> {
          String copy = build.unique(name + "-copy");
          return keep(build, copy, edge, keys, build.moved(edge, copy, keys));
        });
  }

  private TableEdge(
      String name,
      Edge<K, V> edge,
      Function<TableEdge<K, V>, Lookup<K, V>> makeLookup,
      BiFunction<Build, Codec<K>, Kept<K, V>> makeCopy) {
    this.makeCopy = makeCopy;
    this.name = name;
    this.edge = edge;
    this.makeLookup = makeLookup;
  }

  /** A table that gets a store, named after it, when a stream first joins it. */
  public static <K, V> TableEdge<K, V> unstored(String name, Edge<K, V> edge) {
    return new TableEdge<>(name, edge, self -> store(name + "-table", edge).lookup());
  }

  static <K, V> TableEdge<K, V> stored(
      String name, Edge<K, V> edge, Function<Build, Reading<K, V>> reading) {
    return edge.placement().isHashed()
        ? new TableEdge<>(name, edge, self -> new Lookup<>(edge, reading))
        : unstored(name, edge);
  }

  /** Keeps the latest value of each key of an edge under a name. */
  public static <K, V> TableEdge<K, V> store(String name, Edge<K, V> edge) {
    var made = new WeakHashMap<Build, Reading<K, V>>();
    Node node =
        edge.draft()
            .addKeeping(
                List.of(edge),
                build -> {
                  Codec<K> keys = edge.keys().require(name);
                  var kept = keep(build, name, edge, keys, build.hashed(edge, name, keys));
                  made.put(build, kept.reading());
                  return kept.changes();
                });
    var stored =
        new Edge<>(edge.draft(), node, edge.keys(), edge.values(), Placement.hashed(edge.keys()));
    return stored(
        name, stored.lasting(edge.lifetimeMs()), build -> requireNonNull(made.get(build)));
  }

  private static <K, V> Kept<K, V> keep(
      Build build, String name, Edge<K, V> edge, Codec<K> keys, Port input) {
    var rows =
        build.rows(name, name, "table", keys, edge.values().require(name), edge.lifetimeMs());
    return new Kept<>(
        build.apply(
            name,
            Step.Apply.TABLE,
            List.of(input),
            List.of(rows.store()),
            c -> new Materialize<>(c, rows)),
        new Reading<>(rows.store(), context -> rows.open().apply(context)::get));
  }

  /**
   * Keeps its rows once more, behind a repartition, and so in tasks with a time of their own.
   * Copies are numbered by order, so a view copies the table under it: then all of one name hold
   * the same.
   */
  Kept<K, V> copy(Build build, Codec<K> keys) {
    return makeCopy.apply(build, keys);
  }

  String name() {
    return name;
  }

  public Edge<K, V> edge() {
    return edge;
  }

  Lookup<K, V> lookup() {
    if (lookup == null) {
      lookup = makeLookup.apply(this);
    }
    return lookup;
  }

  public TableEdge<K, V> withValues(Codec<V> codec) {
    return new TableEdge<>(name, edge.withValues(codec), self -> lookup(), makeCopy);
  }

  /** A function of each row, for which null deletes. Lookups apply it to this table's rows. */
  public <R> TableEdge<K, R> view(
      String kind,
      CodecChoice<R> results,
      BiFunction<? super K, ? super V, ? extends @Nullable R> function) {
    Edge<K, R> viewed =
        edge.step(
            kind,
            results,
            out ->
                (key, value, timestampMs) ->
                    out.accept(
                        key, value == null ? null : function.apply(key, value), timestampMs));
    return new TableEdge<>(
        name,
        viewed,
        self -> {
          var base = lookup();
          return new Lookup<>(base.changes(), base.reading().andThen(rows -> view(rows, function)));
        },
        (build, keys) -> {
          var base = copy(build, keys);
          return new Kept<>(base.changes(), view(base.reading(), function));
        });
  }

  private static <K, V, R> Reading<K, R> view(
      Reading<K, V> base, BiFunction<? super K, ? super V, ? extends @Nullable R> function) {
    return new Reading<>(
        base.store(),
        context -> {
          var rows = base.open().apply(context);
          return key -> {
            V row = rows.apply(key);
            return row == null ? null : function.apply(key, row);
          };
        });
  }

  /** The changes of the groups that a function puts the rows in, for the aggregate of a name. */
  public <G, W> Edge<G, Pair<W, W>> regroup(
      String step,
      CodecChoice<G> groups,
      BiFunction<? super K, ? super V, ? extends G> groupOf,
      CodecChoice<W> values,
      Function<? super V, ? extends W> valueOf) {
    Node node =
        edge.draft()
            .addKeeping(
                List.of(edge),
                build -> {
                  Codec<G> groupCodec = groups.require(step);
                  Codec<W> valueCodec = values.require(step);
                  String meaning =
                      "rows as %s in groups of %s"
                          .formatted(Format.of(valueCodec), Format.of(groupCodec));
                  var given =
                      build.rows(
                          step,
                          step + "-rows",
                          meaning,
                          edge.keys().require(step),
                          Pair.codec(groupCodec, valueCodec),
                          edge.lifetimeMs());
                  return build.apply(
                      step + "-rows",
                      Step.Apply.REGROUP,
                      List.of(build.grouped(edge, step + "-rows")),
                      List.of(given.store()),
                      context -> new Regroup<>(context, given, groupOf, valueOf));
                });
    return new Edge<>(
        edge.draft(),
        node,
        groups,
        values.map(codec -> Pair.codec(codec, codec)),
        Placement.SCATTERED);
  }
}
