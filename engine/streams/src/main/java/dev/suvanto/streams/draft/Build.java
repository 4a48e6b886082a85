package dev.suvanto.streams.draft;

import static java.util.Objects.requireNonNull;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.operator.Rows;
import dev.suvanto.streams.plan.Names;
import dev.suvanto.streams.plan.Plan;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.topology.Port;
import dev.suvanto.streams.topology.Step;
import dev.suvanto.streams.topology.Topology;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One compilation of a draft. */
public final class Build {
  private record Declared(StoreSpec<?> given, StoreSpec<?> placed) {}

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]*");

  private final Draft draft;
  private final Topology.Builder topology;
  private final IdentityHashMap<Node, Port> ports = new IdentityHashMap<>();
  private final Map<String, Integer> uses = new HashMap<>();
  private final Map<String, Declared> stores = new HashMap<>();
  private final Set<String> statefulSteps = new TreeSet<>();

  Build(Draft draft) {
    this.draft = draft;
    topology = Topology.named(draft.name());
  }

  void compile(Node node) {
    ports.put(node, node.steps.apply(this));
  }

  Topology topology() {
    return topology.build();
  }

  Set<String> statefulSteps() {
    return statefulSteps;
  }

  public Port port(Edge<?, ?> edge) {
    Port first = requireNonNull(ports.get(edge.node()));
    return first.output(edge.output());
  }

  Port add(Step step) {
    return topology.add(step);
  }

  void global(TopicSpec<?, ?> topic) {
    topology.global(topic);
  }

  /** A name for a step that the author did not name. */
  String unique(String stem) {
    int use = uses.merge(stem, 1, Integer::sum);
    return use == 1 ? stem : stem + "." + use;
  }

  /** Adds a step that has no state and needs no time. */
  public Port fused(String kind, List<Port> inputs, Function<OperatorContext, Flow<?, ?>> flow) {
    return apply(
        anonymous(kind), kind, inputs, List.of(), c -> new Operator.Stateless(flow.apply(c)));
  }

  /** A name that no author's name can clash with. */
  String anonymous(String kind) {
    return kind + "#" + uses.merge(kind + "#", 1, Integer::sum);
  }

  Port apply(
      String name,
      String kind,
      List<Port> inputs,
      List<StoreSpec<?>> used,
      Function<OperatorContext, Operator> factory) {
    return add(new Step.Apply(name, kind, inputs, used, factory));
  }

  /** Declares a store of a step, and gives it on the backend that was chosen for it. */
  @SuppressWarnings("unchecked") // The same spec was declared.
  <S> StoreSpec<S> store(String step, StoreSpec<S> spec) {
    statefulSteps.add(step);
    var declared =
        stores.computeIfAbsent(spec.name(), name -> new Declared(spec, draft.placed(step, spec)));
    if (!declared.given().equals(spec)) {
      throw new IllegalArgumentException(
          ("Pipeline '%s' has two stores named '%s', which would share their state. Rename one, or"
                  + " to share a store between processors, give them the same StoreSpec.")
              .formatted(draft.name(), spec.name()));
    }
    return (StoreSpec<S>) declared.placed();
  }

  /** A store that an earlier node declared. */
  @SuppressWarnings("unchecked") // Its node says what kind it is.
  <S> StoreSpec<S> declared(String name) {
    return (StoreSpec<S>) requireNonNull(stores.get(name)).placed();
  }

  /** Declares the rows of a table, which expire if they are windows. */
  <K, V> Rows.Spec<K, V> rows(
      String step,
      String name,
      String meaning,
      Codec<K> keys,
      Codec<V> values,
      OptionalLong lifetimeMs) {
    return lifetimeMs.isPresent()
        ? Rows.windowed(
            store(step, StoreSpec.windows(name, keys, values).meaning(meaning)),
            lifetimeMs.getAsLong())
        : Rows.of(store(step, StoreSpec.keyValue(name, keys, values).meaning(meaning)));
  }

  /** The records of an edge, with those of one key in one task. */
  <K, V> Port grouped(Edge<K, V> edge, String name) {
    return edge.placement().isTogether()
        ? port(edge)
        : moved(edge, name, edge.keys().require(name));
  }

  /** The records of an edge, each in the task that its key's bytes in a codec choose. */
  <K, V> Port hashed(Edge<K, V> edge, String name, Codec<K> keys) {
    return edge.placement().isHashedBy(keys) ? port(edge) : moved(edge, name, keys);
  }

  /** The inputs of one step, each {@link #hashed}, and named by a function of its index. */
  <K> List<Port> hashed(
      List<? extends Edge<K, ?>> edges, IntFunction<String> names, Codec<K> keys) {
    return inOrder(
        IntStream.range(0, edges.size())
            .mapToObj(i -> hashed(edges.get(i), names.apply(i), keys))
            .toList(),
        i -> moved(edges.get(i), names.apply(i), keys));
  }

  /**
   * The inputs of one step, such that its tasks can read them in the order of their times.
   *
   * @param move repartitions the input of an index, which is needed if it feeds another
   */
  List<Port> inOrder(List<Port> inputs, IntFunction<Port> move) {
    return IntStream.range(0, inputs.size())
        .mapToObj(
            i ->
                inputs.stream().anyMatch(other -> mustPart(inputs.get(i), other))
                    ? move.apply(i)
                    : inputs.get(i))
        .toList();
  }

  /** See {@link Plan#mustPart}. */
  boolean mustPart(Port side, Port other) {
    // No source is the narrower one, so the vertices are the steps.
    var plan = new Plan(topology(), topic -> Integer.MAX_VALUE, topic -> false);
    return plan.mustPart(plan.vertices().get(side.step()), plan.vertices().get(other.step()));
  }

  <K, V> Port moved(Edge<K, V> edge, String name, Codec<K> keys) {
    return repartition(name, port(edge), keys, edge.values().require(name), OptionalInt.empty());
  }

  <K, V> Port repartition(
      String name, Port input, Codec<K> keys, Codec<V> values, OptionalInt partitions) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          ("A step cannot be named '%s': the name becomes part of a topic's. Use letters, digits,"
                  + " '.', '_' and '-', starting with a letter or digit.")
              .formatted(name));
    }
    if (!keys.canonical()) {
      throw new IllegalStateException(
          ("Step '%s' cannot partition by keys in %s: equal keys could get different bytes, and so"
                  + " different tasks. Add .keyCodec(Codec.key(...)) before it.")
              .formatted(name, keys));
    }
    return add(
        new Step.Repartition<>(
            Names.repartitionStep(name), input, keys, values, partitions, Optional.empty()));
  }
}
