package dev.suvanto.streams.draft;

import dev.suvanto.TopicSpec;
import dev.suvanto.streams.state.Backend;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Port;
import dev.suvanto.streams.topology.Step;
import dev.suvanto.streams.topology.Topology;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The nodes of one pipeline, each after its inputs. Not thread-safe. */
public final class Draft {
  private final String name;
  private final List<Node> nodes = new ArrayList<>();
  private final Map<String, Backend> backends = new LinkedHashMap<>();
  private @Nullable Backend usualBackend;

  public Draft(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  public Node add(List<? extends Edge<?, ?>> inputs, Function<Build, Port> steps) {
    for (Edge<?, ?> input : inputs) {
      requireOwn(input.draft());
    }
    var node = new Node(inputs.stream().map(Edge::node).toList(), steps);
    nodes.add(node);
    return node;
  }

  /** Adds a node that keeps the values it is given. */
  Node addKeeping(List<? extends Edge<?, ?>> inputs, Function<Build, Port> steps) {
    inputs.forEach(input -> input.node().markKept());
    return add(inputs, steps);
  }

  @SuppressWarnings("ReferenceEquality") // Two drafts of one name are still two.
  void requireOwn(Draft other) {
    if (other != this) {
      throw new IllegalArgumentException(
          "Pipeline '%s' cannot use a stream or table of pipeline '%s'. Connect them by a topic."
              .formatted(name, other.name));
    }
  }

  /** Reads a topic, with the event time that has been chosen by the time it is built. */
  public <K, V> Edge<K, V> source(
      TopicSpec<K, V> topic, boolean table, Supplier<Optional<Step.EventTime<K, V>>> time) {
    Node node =
        add(
            List.of(),
            build ->
                build.add(
                    new Step.Source<>(
                        build.unique(topic.name() + "-source"), topic, table, time.get())));
    var keys = CodecChoice.of(topic.keys());
    // Equal keys of a codec that is not canonical can lie in different partitions.
    var placement = topic.keys().canonical() ? Placement.hashed(keys) : Placement.SCATTERED;
    return new Edge<>(this, node, keys, CodecChoice.of(topic.values()), placement);
  }

  public void storeOn(Backend backend) {
    usualBackend = backend;
  }

  public void storeOn(String step, Backend backend) {
    backends.put(step, backend);
  }

  <S> StoreSpec<S> placed(String step, StoreSpec<S> spec) {
    Backend backend = backends.getOrDefault(step, spec.backend().orElse(usualBackend));
    return backend == null ? spec : spec.on(backend);
  }

  public Topology compile() {
    if (nodes.isEmpty()) {
      throw new IllegalStateException(
          "Pipeline '%s' reads nothing. Start it with from or table.".formatted(name));
    }
    var build = new Build(this);
    nodes.forEach(build::compile);
    for (String step : backends.keySet()) {
      if (!build.statefulSteps().contains(step)) {
        throw new IllegalStateException(
            "Pipeline '%s' was told where to store '%s', but the steps that have state are %s."
                .formatted(name, step, build.statefulSteps()));
      }
    }
    return build.topology();
  }
}
