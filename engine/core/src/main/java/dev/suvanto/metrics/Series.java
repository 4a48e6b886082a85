package dev.suvanto.metrics;

import java.util.List;
import java.util.Optional;

/**
 * One figure at one moment.
 *
 * @param labels a value for each of the metric's {@linkplain Metric#labels labels}, in their order
 */
public record Series(Metric metric, List<String> labels, double value) {
  public Series {
    labels = List.copyOf(labels);
  }

  /** Empty if the metric has no label of this name. */
  public Optional<String> label(String name) {
    int index = metric.labels().indexOf(name);
    return index < 0 ? Optional.empty() : Optional.of(labels.get(index));
  }
}
