package dev.suvanto;

import dev.suvanto.admin.TopicDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What a simulated topic holds, as a new reader sees it. */
final class Contents {
  private Contents() {}

  /** Each record as {@code offset:key=value}, with ∅ for null. */
  static List<String> of(SimulatedEngine simulation, TopicSpec<String, String> spec) {
    var lines = new ArrayList<String>();
    var reading = simulation.topic(spec).reader().stopAtEnd();
    simulation.await(reading.forEach(entry -> lines.add(line(entry))).done());
    return lines;
  }

  static TopicDescription.Log log(SimulatedEngine simulation, TopicSpec<?, ?> spec) {
    var description = simulation.await(simulation.engine().admin().describeTopic(spec.name()));
    return description.partitions().get(0).log().orElseThrow();
  }

  private static String line(Entry<String, String> entry) {
    return entry.offset()
        + ":"
        + Objects.requireNonNullElse(entry.key(), "∅")
        + "="
        + Objects.requireNonNullElse(entry.value(), "∅");
  }
}
