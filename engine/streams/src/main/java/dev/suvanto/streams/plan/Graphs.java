package dev.suvanto.streams.plan;

import dev.suvanto.TopicSpec;
import dev.suvanto.streams.diagram.Graph;
import dev.suvanto.streams.state.Format;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Description;
import dev.suvanto.streams.topology.Step;
import java.util.List;
import java.util.Optional;

/** Turns a plan into plain data. */
public final class Graphs {
  private Graphs() {}

  public static Graph of(Plan plan) {
    return new Graph(
        plan.vertices().stream().map(vertex -> stepOf(plan, vertex)).toList(),
        plan.sections().stream()
            .flatMap(section -> section.stores().stream())
            .map(Graphs::storeOf)
            .toList(),
        plan.globals().stream().map(TopicSpec::name).toList());
  }

  private static Graph.Store storeOf(StoreSpec<?> spec) {
    return new Graph.Store(
        spec.name(), spec.kind(), Format.of(spec.keys()), Format.of(spec.values()));
  }

  private static Graph.Step stepOf(Plan plan, Vertex vertex) {
    Step step = vertex.step();
    return new Graph.Step(
        step.name(),
        kindOf(step),
        Description.doing(step),
        step instanceof Step.Sink<?, ?> sink
            ? Optional.of(sink.topic().name())
            : Optional.of(vertex).filter(Vertex::isEntry).map(plan::topicOf),
        plan.sectionOf(vertex).name(),
        vertex.inputs().stream()
            .map(edge -> new Graph.Input(plan.vertices().indexOf(edge.from()), edge.port()))
            .toList(),
        step instanceof Step.Apply apply
            ? apply.stores().stream().map(StoreSpec::name).toList()
            : List.of());
  }

  private static Graph.Kind kindOf(Step step) {
    if (step instanceof Step.Source<?, ?> source) {
      return source.table() ? Graph.Kind.TABLE : Graph.Kind.STREAM;
    }
    if (step instanceof Step.Repartition) {
      return Graph.Kind.REPARTITION;
    }
    return step instanceof Step.Apply ? Graph.Kind.OPERATOR : Graph.Kind.SINK;
  }
}
