package dev.suvanto.streams.topology;

import dev.suvanto.streams.diagram.Diagram;
import java.util.stream.Collectors;

/** Draws a topology. */
public final class Description {
  private Description() {}

  public static Diagram of(Topology topology) {
    return new Diagram(text(topology), mermaid(topology));
  }

  private static String text(Topology topology) {
    var out = new StringBuilder("pipeline " + topology.name() + "\n");
    topology.globals().forEach(table -> out.append("  global table " + table.name() + "\n"));
    for (var step : topology.steps()) {
      out.append("  ").append(step.name()).append(": ").append(doing(step));
      if (!step.inputs().isEmpty()) {
        out.append(
            step.inputs().stream()
                .map(port -> nameOf(topology, port))
                .collect(Collectors.joining(", ", " <- ", "")));
      }
      out.append('\n');
      if (step instanceof Step.Apply apply) {
        apply.stores().forEach(store -> out.append("    store " + store + "\n"));
      }
    }
    return out.toString();
  }

  private static String nameOf(Topology topology, Port port) {
    String name = topology.steps().get(port.step()).name();
    return port.index() == 0 ? name : name + "[" + port.index() + "]";
  }

  private static String mermaid(Topology topology) {
    var out = new StringBuilder("flowchart TD\n");
    for (int i = 0; i < topology.globals().size(); i++) {
      out.append("  g%d[(%s)]\n".formatted(i, quote("global " + topology.globals().get(i).name())));
    }
    var stores =
        topology.steps().stream()
            .filter(Step.Apply.class::isInstance)
            .flatMap(step -> ((Step.Apply) step).stores().stream())
            .map(store -> store.name())
            .distinct()
            .toList();
    for (int i = 0; i < stores.size(); i++) {
      out.append("  t%d[(%s)]\n".formatted(i, quote(stores.get(i))));
    }
    for (int i = 0; i < topology.steps().size(); i++) {
      var step = topology.steps().get(i);
      String shape = step instanceof Step.Apply ? "  s%d[%s]\n" : "  s%d([%s])\n";
      out.append(shape.formatted(i, quote(step.name() + ": " + doing(step))));
      for (var port : step.inputs()) {
        String label = port.index() == 0 ? "" : "|" + port.index() + "|";
        out.append("  s%d -->%s s%d\n".formatted(port.step(), label, i));
      }
      if (step instanceof Step.Apply apply) {
        for (var store : apply.stores()) {
          out.append("  s%d -.- t%d\n".formatted(i, stores.indexOf(store.name())));
        }
      }
    }
    return out.toString();
  }

  /** What a step does, in a few words. */
  public static String doing(Step step) {
    if (step instanceof Step.Source<?, ?> source) {
      return (source.table() ? "table of " : "stream of ") + source.topic().name();
    } else if (step instanceof Step.Apply apply) {
      return apply.kind();
    } else if (step instanceof Step.Sink<?, ?> sink) {
      return "to " + sink.topic().name();
    }
    return step instanceof Step.RoutedSink ? "to a chosen topic" : "repartition";
  }

  /** Names stay text: all but plain characters become Mermaid's entity codes. */
  private static String quote(String label) {
    return label
        .codePoints()
        .mapToObj(
            c ->
                Character.isLetterOrDigit(c) || " .,:_-".indexOf(c) >= 0
                    ? Character.toString(c)
                    : "#" + c + ";")
        .collect(Collectors.joining("", "\"", "\""));
  }
}
