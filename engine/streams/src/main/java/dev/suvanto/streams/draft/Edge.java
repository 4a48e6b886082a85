package dev.suvanto.streams.draft;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Port;
import dev.suvanto.streams.topology.Step;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * The records that leave one output of a node, and all that is known about them.
 *
 * @param lifetimeMs if the keys are windows, how long after its end each can change or be read
 */
public record Edge<K, V>(
    Draft draft,
    Node node,
    int output,
    CodecChoice<K> keys,
    CodecChoice<V> values,
    Placement placement,
    OptionalLong lifetimeMs) {

  Edge(Draft draft, Node node, CodecChoice<K> keys, CodecChoice<V> values, Placement placement) {
    this(draft, node, 0, keys, values, placement, OptionalLong.empty());
  }

  public Edge<K, V> withKeys(Codec<K> codec) {
    return new Edge<>(draft, node, output, keys.state(codec), values, placement, lifetimeMs);
  }

  public Edge<K, V> withValues(Codec<V> codec) {
    return new Edge<>(draft, node, output, keys, values.state(codec), placement, lifetimeMs);
  }

  public Edge<K, V> lasting(OptionalLong newLifetimeMs) {
    return new Edge<>(draft, node, output, keys, values, placement, newLifetimeMs);
  }

  /** The output of a later node that leaves keys as and where they are. */
  public <R> Edge<K, R> through(Node next, int nextOutput, CodecChoice<R> results) {
    return new Edge<>(draft, next, nextOutput, keys, results, placement, lifetimeMs);
  }

  /** Adds a fused step that keeps each record's key. */
  public <R> Edge<K, R> step(
      String kind, CodecChoice<R> results, Function<Flow<K, R>, Flow<K, V>> flow) {
    return through(fused(kind, flow), 0, results);
  }

  /** Adds a fused step that may change keys. */
  public <L, R> Edge<L, R> rekey(
      String kind,
      CodecChoice<L> newKeys,
      CodecChoice<R> results,
      Function<Flow<L, R>, Flow<K, V>> flow) {
    return new Edge<>(draft, fused(kind, flow), newKeys, results, Placement.SCATTERED);
  }

  private <L, R> Node fused(String kind, Function<Flow<L, R>, Flow<K, V>> flow) {
    return draft.add(
        List.of(this),
        build -> build.fused(kind, List.of(build.port(this)), c -> flow.apply(c.output(0))));
  }

  public Edge<K, V> merge(Edge<K, V> other) {
    Node merged =
        draft.add(
            List.of(this, other),
            build ->
                build.fused(
                    "merge",
                    build.inOrder(
                        List.of(build.port(this), build.port(other)),
                        i -> (i == 0 ? this : other).movedAside(build, build.unique("merged"))),
                    c -> c.output(0)));
    return new Edge<>(
        draft,
        merged,
        keys.or(other.keys),
        values.or(other.values),
        placement.merge(other.placement));
  }

  /** Repartitions it in such a way that its placement stays true. */
  @SuppressWarnings("unchecked") // Its keys were hashed as keys of its own type.
  private Port movedAside(Build build, String name) {
    var by = placement.isHashed() ? (CodecChoice<K>) placement.hashedBy().get(0) : keys;
    return build.moved(this, name, by.require(name));
  }

  public Edge<K, V> repartition(String name, OptionalInt partitions) {
    Node moved =
        draft.add(
            List.of(this),
            build ->
                build.repartition(
                    name, build.port(this), keys.require(name), values.require(name), partitions));
    return new Edge<>(draft, moved, keys, values, Placement.hashed(keys));
  }

  /** Where the records are after {@link Build#grouped}. */
  Placement groupedPlacement() {
    return placement.together() && placement.hashedBy().size() <= 1
        ? placement
        : placement.isHashed() ? Placement.TOGETHER : Placement.hashed(keys);
  }

  public void sink(TopicSpec<K, V> topic, Optional<Step.Partitioner<K, V>> partitioner) {
    keys.writtenWith(topic.keys());
    values.writtenWith(topic.values());
    draft.add(
        List.of(this),
        build ->
            build.add(
                new Step.Sink<>(
                    build.unique(topic.name() + "-sink"), build.port(this), topic, partitioner)));
  }

  public void sink(Step.Router<K, V> router) {
    draft.add(
        List.of(this),
        build -> build.add(new Step.RoutedSink<>(build.unique("sink"), build.port(this), router)));
  }
}
