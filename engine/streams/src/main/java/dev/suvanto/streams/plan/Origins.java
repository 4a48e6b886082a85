package dev.suvanto.streams.plan;

import static java.util.Objects.requireNonNull;

import dev.suvanto.streams.topology.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Where each step's records come from, in names that outlast an edit: the nearest topics, and steps
 * with state. A regrouping only passes its table's rows on.
 */
public final class Origins {
  private final Plan plan;
  private final Map<Vertex, Set<String>> nearest = new HashMap<>();

  public Origins(Plan plan) {
    this.plan = plan;
    plan.vertices().forEach(vertex -> nearest.put(vertex, find(vertex)));
  }

  /** For each input, in order, of the first step that uses this store. */
  public List<String> sidesOf(String store) {
    return plan.vertices().stream()
        .filter(vertex -> vertex.step() instanceof Step.Apply step && step.uses(store))
        .limit(1)
        .flatMap(vertex -> vertex.inputs().stream())
        .map(edge -> String.join(" with ", of(edge)))
        .toList();
  }

  private SortedSet<String> find(Vertex vertex) {
    var names = new TreeSet<String>();
    if (vertex.step() instanceof Step.Source<?, ?> source) {
      names.add("topic '" + source.topic().name() + "'");
    } else if (vertex.step() instanceof Step.Apply step
        && !step.stores().isEmpty()
        && !step.kind().equals(Step.Apply.REGROUP)) {
      names.add(Plan.storeTarget(step.stores().get(0).name()));
    } else {
      vertex.inputs().forEach(edge -> names.addAll(of(edge)));
    }
    return names;
  }

  private Set<String> of(Vertex.Edge edge) {
    return requireNonNull(nearest.get(edge.from()));
  }
}
