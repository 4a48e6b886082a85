package dev.suvanto.streams.draft;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.join.ForeignKeyJoin;
import dev.suvanto.streams.join.JoinKind;
import dev.suvanto.streams.join.LookupJoin;
import dev.suvanto.streams.join.StreamJoin;
import dev.suvanto.streams.join.TableJoin;
import dev.suvanto.streams.operator.Mark;
import dev.suvanto.streams.operator.Pair;
import dev.suvanto.streams.state.Format;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Port;
import dev.suvanto.streams.topology.Step;
import dev.suvanto.streams.window.JoinWindow;
import java.io.Serializable;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Plans each kind of join, with the repartitions that bring its sides together. */
public final class Joins {
  private Joins() {}

  public static <K, V, W, R, J extends BiFunction<? super V, ? super W, ? extends R> & Serializable>
      Edge<K, R> streams(
          String name,
          JoinKind kind,
          Edge<K, V> left,
          Edge<K, W> right,
          JoinWindow window,
          J joiner) {
    CodecChoice<K> keys = commonKeys(left, right);
    String words =
        "%s join from %s before to %s after".formatted(kind, window.before(), window.after());
    Function<Build, Port> steps =
        build -> {
          Codec<K> codec = keys.require(name);
          var lefts = StoreSpec.events(name + "-left", codec, left.values().require(name));
          var rights = StoreSpec.events(name + "-right", codec, right.values().require(name));
          var leftStore = build.store(name, lefts.meaning(words));
          var rightStore = build.store(name, rights.meaning(words));
          return build.apply(
              name,
              Aggregate.graced(words, window.grace()),
              sides(build, name, left, right, codec),
              List.of(leftStore, rightStore),
              c -> new StreamJoin<K, V, W, R>(c, kind, window, leftStore, rightStore, joiner));
        };
    return joined(left.draft().addKeeping(List.of(left, right), steps), left, keys, joiner);
  }

  public static <K, V, W, R, J extends BiFunction<? super V, ? super W, ? extends R> & Serializable>
      TableEdge<K, R> tables(
          String name, JoinKind kind, Edge<K, V> left, Edge<K, W> right, J joiner) {
    CodecChoice<K> keys = commonKeys(left, right);
    OptionalLong lifetimeMs =
        left.lifetimeMs().isPresent() && right.lifetimeMs().isPresent()
            ? OptionalLong.of(
                Math.max(left.lifetimeMs().getAsLong(), right.lifetimeMs().getAsLong()))
            : OptionalLong.empty();
    String words = kind + " join";
    Function<Build, Port> steps =
        build -> {
          Codec<K> codec = keys.require(name);
          var lefts =
              build.rows(
                  name, name + "-left", words, codec, left.values().require(name), lifetimeMs);
          var rights =
              build.rows(
                  name, name + "-right", words, codec, right.values().require(name), lifetimeMs);
          return build.apply(
              name,
              kind + Step.Apply.TABLE_JOIN,
              sides(build, name, left, right, codec),
              List.of(lefts.store(), rights.store()),
              c -> new TableJoin<K, V, W, R>(c, kind, lefts, rights, joiner));
        };
    Edge<K, R> edge =
        joined(left.draft().addKeeping(List.of(left, right), steps), left, keys, joiner);
    return TableEdge.unstored(name, edge.lasting(lifetimeMs));
  }

  public static <
          K, V, F, W, R, J extends BiFunction<? super V, ? super W, ? extends R> & Serializable>
      TableEdge<K, R> byForeignKey(
          String name,
          JoinKind kind,
          Edge<K, V> left,
          Edge<F, W> right,
          BiFunction<? super K, ? super V, ? extends F> foreignKey,
          J joiner) {
    Function<Build, Port> steps =
        build -> {
          Codec<K> keys = left.keys().require(name);
          Codec<V> values = left.values().require(name);
          Codec<F> foreign = right.keys().require(name);
          Codec<W> rows = right.values().require(name);
          String words =
              "%s join of %s to %s by %s"
                  .formatted(kind, Format.of(values), Format.of(rows), Format.of(foreign));
          var marked = StoreSpec.keyValue(name + "-left", keys, Pair.codec(values, Mark.CODEC));
          var links = StoreSpec.keyValue(name + "-links", Pair.codec(foreign, keys), Mark.CODEC);
          var join =
              new ForeignKeyJoin<K, V, F, W, R>(
                  kind,
                  foreignKey,
                  joiner,
                  build.store(name, marked.meaning(words)),
                  build.store(name, StoreSpec.keyValue(name + "-right", foreign, rows)),
                  build.store(name, links));
          Port subscribing =
              build.apply(
                  name + "-subscribe",
                  Step.Apply.SUBSCRIBE,
                  List.of(build.hashed(left, name + "-left", keys)),
                  List.of(join.rows()),
                  join::subscribe);
          Port requests =
              build.repartition(
                  name + "-requests",
                  subscribing,
                  foreign,
                  Pair.codec(keys, Mark.CODEC),
                  OptionalInt.empty());
          Port answering =
              build.apply(
                  name + "-answer",
                  Step.Apply.ANSWER,
                  List.of(requests, build.hashed(right, name + "-right", foreign)),
                  List.of(join.foreignRows(), join.links()),
                  join::answer);
          Port answers =
              build.repartition(
                  name + "-answers",
                  answering,
                  keys,
                  Pair.codec(foreign, rows),
                  OptionalInt.empty());
          return build.apply(
              name,
              kind + " foreign-key join",
              List.of(answers, subscribing.output(1)),
              List.of(join.rows()),
              join::resolve);
        };
    Node node = left.draft().addKeeping(List.of(left, right), steps);
    return TableEdge.unstored(name, joined(node, left, left.keys(), joiner));
  }

  public static <K, V, W, R, J extends BiFunction<? super V, ? super W, ? extends R> & Serializable>
      Edge<K, R> withTable(JoinKind kind, Edge<K, V> stream, TableEdge<K, W> table, J joiner) {
    stream.draft().requireOwn(table.edge().draft());
    var lookup = table.lookup();
    Edge<K, ?> changes = lookup.changes();
    changes.node().markLookedUp();
    @SuppressWarnings("unchecked") // The table's keys were hashed as keys of its own type.
    var keys = (CodecChoice<K>) changes.placement().hashedBy().get(0);
    Function<Build, Port> steps =
        build -> {
          String name = build.unique("join-" + table.name());
          Codec<K> codec = keys.require(name);
          var ports = List.of(build.hashed(stream, name, codec), build.port(changes));
          var copy = build.mustPart(ports.get(1), ports.get(0)) ? table.copy(build, codec) : null;
          var reading = copy == null ? lookup.reading().apply(build) : copy.reading();
          var inputs =
              List.of(
                  build.mustPart(ports.get(0), ports.get(1))
                      ? build.moved(stream, name, codec)
                      : ports.get(0),
                  copy == null ? ports.get(1) : copy.changes());
          return build.apply(
              name,
              kind + " join",
              inputs,
              List.of(reading.store()),
              context -> {
                var rows = reading.open().apply(context);
                BiFunction<K, V, @Nullable W> find =
                    (key, value) -> key == null ? null : rows.apply(key);
                return new LookupJoin<K, V, W, R>(kind, find, joiner, context.output(0))
                    .besideTable();
              });
        };
    return joined(stream.draft().add(List.of(stream, changes), steps), stream, keys, joiner);
  }

  public static <
          K, V, G, W, R, J extends BiFunction<? super V, ? super W, ? extends R> & Serializable>
      Edge<K, R> withGlobal(
          JoinKind kind,
          Edge<K, V> stream,
          TopicSpec<G, W> topic,
          BiFunction<? super K, ? super V, ? extends G> keyOf,
          J joiner) {
    Function<Build, Port> steps =
        build -> {
          build.global(topic);
          return build.fused(
              kind + " join with global " + topic.name(),
              List.of(build.port(stream)),
              context -> {
                var table = context.global(topic);
                BiFunction<K, V, @Nullable W> find =
                    (key, value) -> {
                      G global = keyOf.apply(key, value);
                      return global == null ? null : table.get(global).orElse(null);
                    };
                return new LookupJoin<K, V, W, R>(kind, find, joiner, context.output(0));
              });
        };
    return stream.through(
        stream.draft().add(List.of(stream), steps), 0, CodecChoice.valuesOf("the join", joiner));
  }

  /** The codec by which the least has to move. */
  private static <K> CodecChoice<K> commonKeys(Edge<K, ?> left, Edge<K, ?> right) {
    return left.placement().isHashed() || !right.placement().isHashed()
        ? left.keys().or(right.keys())
        : right.keys().or(left.keys());
  }

  private static <K> List<Port> sides(
      Build build, String name, Edge<K, ?> left, Edge<K, ?> right, Codec<K> keys) {
    return build.hashed(List.of(left, right), i -> name + (i == 0 ? "-left" : "-right"), keys);
  }

  private static <K, R> Edge<K, R> joined(
      Node node, Edge<K, ?> left, CodecChoice<K> keys, Serializable joiner) {
    return new Edge<>(
        left.draft(), node, keys, CodecChoice.valuesOf("the join", joiner), Placement.hashed(keys));
  }
}
