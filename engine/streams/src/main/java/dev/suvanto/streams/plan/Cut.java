package dev.suvanto.streams.plan;

import static java.util.Objects.requireNonNull;

import dev.suvanto.RefusedException;
import dev.suvanto.streams.topology.Port;
import dev.suvanto.streams.topology.Step;
import dev.suvanto.streams.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** Finds which steps must run together, and on how many partitions. */
final class Cut {
  /**
   * The most partitions that a repartition takes over from its input. Every commit of a writer goes
   * to every reader, so the cost of a quiet job grows with the product of the two numbers.
   */
  private static final int MOST_INHERITED = 16;

  private final List<Vertex> vertices = new ArrayList<>();
  private final Map<Vertex, Vertex> leaders = new HashMap<>();
  private final Map<Vertex, Integer> counts = new HashMap<>();
  private final ToIntFunction<String> partitionsOf;

  private Cut(Topology topology, ToIntFunction<String> partitionsOf, Predicate<Step> widened) {
    this.partitionsOf = partitionsOf;
    var byIndex = new ArrayList<Vertex>();
    var firstUsers = new HashMap<String, Vertex>();
    for (var step : topology.steps()) {
      var vertex =
          add(
              step,
              step.inputs().stream()
                  .map(port -> new Vertex.Edge(byIndex.get(port.step()), port.index()))
                  .toList());
      if (step instanceof Step.Apply apply) {
        for (var store : apply.stores()) {
          join(vertex, firstUsers.computeIfAbsent(store.name(), name -> vertex));
        }
      }
      byIndex.add(
          step instanceof Step.Source<?, ?> source && widened.test(step)
              ? add(widening(source, byIndex.size()), List.of(new Vertex.Edge(vertex, 0)))
              : vertex);
    }
    count();
  }

  /**
   * A source gets a repartition of its own if it has fewer partitions than what it is joined with,
   * or if it feeds a store and its keys have moved.
   */
  static Cut of(
      Topology topology, ToIntFunction<String> partitionsOf, Predicate<String> keysMoved) {
    var first = new Cut(topology, partitionsOf, step -> false);
    var narrow =
        first.vertices.stream()
            .filter(
                vertex ->
                    vertex.step() instanceof Step.Source<?, ?> source
                        && ((keysMoved.test(source.topic().name()) && first.mustGather(vertex))
                            || first.stated(vertex) < first.partitions(vertex)))
            .map(Vertex::step)
            .toList();
    var cut = new Cut(topology, partitionsOf, narrow::contains);
    for (var vertex : cut.vertices) {
      if (vertex.isRepartition() && narrow.contains(vertex.inputs().get(0).from().step())) {
        var source = vertex.inputs().get(0).from().step();
        var before = first.vertices.get(topology.steps().indexOf(source));
        cut.counts.put(cut.leader(vertex), first.partitions(before));
      }
    }
    cut.inherit();
    cut.joinReadersOfOneTopic();
    return cut;
  }

  List<Vertex> vertices() {
    return vertices;
  }

  /** The same for all that run together. A repartition belongs to those that read it. */
  Vertex leader(Vertex vertex) {
    var leader = vertex;
    for (var next = leaders.get(leader); next != null; next = leaders.get(leader)) {
      leader = next;
    }
    return leader;
  }

  int partitions(Vertex vertex) {
    return counts.getOrDefault(leader(vertex), 0);
  }

  /** Whether each key's records must come together. Only times can put them in order again. */
  private boolean mustGather(Vertex source) {
    boolean feedsStore = source.feedsStoreAmong(vertices);
    if (feedsStore && !source.timed()) {
      throw new RefusedException(
          RefusedException.Reason.CONFLICT,
          "Topic '%s' has been given more partitions, so a key's rows can lie in two, and a table with no time cannot tell which is the newer. The pipeline has not started. Add recordTime() to that table, or copy it to a new topic."
              .formatted(((Step.Source<?, ?>) source.step()).topic().name()));
    }
    return feedsStore;
  }

  private static <K, V> Step widening(Step.Source<K, V> source, int index) {
    return new Step.Repartition<>(
        Names.repartitionStep(source.name() + "-widened"),
        new Port(index, 0),
        source.topic().keys(),
        source.topic().values(),
        OptionalInt.empty(),
        Optional.empty());
  }

  private Vertex add(Step step, List<Vertex.Edge> inputs) {
    var vertex = new Vertex(step, inputs);
    vertices.add(vertex);
    if (!vertex.isEntry()) {
      inputs.forEach(edge -> join(vertex, edge.from()));
    }
    return vertex;
  }

  private void join(Vertex one, Vertex other) {
    if (!leader(one).equals(leader(other))) {
      leaders.put(leader(one), leader(other));
    }
  }

  private int stated(Vertex vertex) {
    if (vertex.step() instanceof Step.Source<?, ?> source) {
      return partitionsOf.applyAsInt(source.topic().name());
    }
    return vertex.step() instanceof Step.Repartition<?, ?> step ? step.partitions().orElse(0) : 0;
  }

  private void count() {
    vertices.forEach(vertex -> counts.merge(leader(vertex), stated(vertex), Math::max));
  }

  /** Steps that read only repartitions with no count follow the widest that feeds them. */
  private void inherit() {
    var open = vertices.stream().filter(v -> v.isRepartition() && partitions(v) == 0).toList();
    boolean changed = true;
    while (changed) {
      changed = false;
      for (var vertex : open) {
        int upstream = Math.min(MOST_INHERITED, partitions(vertex.inputs().get(0).from()));
        if (upstream > partitions(vertex)) {
          counts.put(leader(vertex), upstream);
          changed = true;
        }
      }
    }
  }

  /** A group gives a partition to one task, so its readers share that task. */
  private void joinReadersOfOneTopic() {
    var firstReaders = new HashMap<String, Vertex>();
    for (var vertex : vertices) {
      if (vertex.step() instanceof Step.Source<?, ?> source) {
        firstReaders.putIfAbsent(source.topic().name(), vertex);
        join(vertex, requireNonNull(firstReaders.get(source.topic().name())));
      }
    }
  }
}
