package dev.suvanto.streams.plan;

import dev.suvanto.streams.topology.Step;
import java.util.List;
import java.util.stream.Stream;

/** A step with its inputs resolved. Two are equal only if they are the same. */
public final class Vertex {
  /** One output of a vertex. */
  public record Edge(Vertex from, int port) {}

  private final Step step;
  private final List<Edge> inputs;
  private final List<Vertex> entries;
  private final boolean timed;
  private final boolean table;

  Vertex(Step step, List<Edge> inputs) {
    this.step = step;
    this.inputs = List.copyOf(inputs);
    entries =
        inputs.stream()
            .map(Edge::from)
            .flatMap(from -> from.isEntry() ? Stream.of(from) : from.entries.stream())
            .distinct()
            .toList();
    if (step instanceof Step.Source<?, ?> source) {
      timed = !source.table() || source.eventTime().isPresent();
      table = source.table();
    } else {
      timed = inputs.stream().anyMatch(edge -> edge.from().timed);
      table = inputs.stream().allMatch(edge -> edge.from().table);
    }
  }

  public Step step() {
    return step;
  }

  public List<Edge> inputs() {
    return inputs;
  }

  /** False if all that it descends from are tables without an event time. */
  public boolean timed() {
    return timed;
  }

  /** Whether all that it descends from are tables. */
  public boolean table() {
    return table;
  }

  /**
   * Whether another source, when idle, may take on this one's event time. A table's times never
   * make a stream's records late.
   */
  public boolean leads(Vertex follower) {
    return timed == follower.timed && (follower.table || !table);
  }

  /** Whether records come to a task here, from a topic. */
  public boolean isEntry() {
    return step instanceof Step.Source || isRepartition();
  }

  public boolean isRepartition() {
    return step instanceof Step.Repartition;
  }

  /** The entries from which records reach this vertex's inputs within one task. */
  public List<Vertex> entries() {
    return entries;
  }

  /** Whether this entry's records reach a store within their task. */
  public boolean feedsStoreAmong(List<Vertex> vertices) {
    return vertices.stream()
        .filter(vertex -> vertex.entries.contains(this))
        .anyMatch(vertex -> vertex.step instanceof Step.Apply apply && !apply.stores().isEmpty());
  }

  @Override
  public String toString() {
    return step.name();
  }
}
