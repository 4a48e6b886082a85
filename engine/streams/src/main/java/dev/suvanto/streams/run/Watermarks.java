package dev.suvanto.streams.run;

import dev.suvanto.streams.diagram.Graph;
import dev.suvanto.streams.job.JobStatus;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes one watermark of several inputs'. See {@link JobStatus#watermark}. */
final class Watermarks {
  /** The topics of streams, and of the repartitions that come after one. */
  private final Set<String> streamed = new HashSet<>();

  Watermarks(Graph graph) {
    var reached = new BitSet();
    for (int i = 0; i < graph.steps().size(); i++) {
      var step = graph.steps().get(i);
      if (step.kind() == Graph.Kind.STREAM
          || step.inputs().stream().anyMatch(input -> reached.get(input.step()))) {
        reached.set(i);
        if (step.kind() != Graph.Kind.SINK) {
          step.topic().ifPresent(streamed::add);
        }
      }
    }
  }

  Optional<Instant> leastOf(List<JobStatus.Input> inputs) {
    var streams = inputs.stream().filter(input -> streamed.contains(input.topic())).toList();
    return (streams.isEmpty() ? inputs : streams)
        .stream().flatMap(input -> input.watermark().stream()).min(Instant::compareTo);
  }
}
