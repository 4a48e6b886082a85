package dev.suvanto.tests.metrics;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.metrics.Metric;
import dev.suvanto.metrics.Series;
import dev.suvanto.testkit.TestEngine;
import java.util.List;

/** What an engine told at one moment. */
record Figures(List<Series> all) {
  static TopicSpec<String, String> text(String name) {
    return TopicSpec.of(name, Codec.utf8(), Codec.utf8());
  }

  static Figures of(TestEngine kit) {
    var metrics = kit.engine().metrics();
    kit.await(metrics.refresh());
    return new Figures(metrics.read());
  }

  /** Of the series whose labels begin with these. */
  List<Double> values(Metric metric, String... labels) {
    return all.stream()
        .filter(series -> series.metric() == metric)
        .filter(series -> series.labels().subList(0, labels.length).equals(List.of(labels)))
        .map(Series::value)
        .toList();
  }

  double value(Metric metric, String... labels) {
    var values = values(metric, labels);
    if (values.size() != 1) {
      throw new AssertionError(metric + " " + List.of(labels) + " has the values " + values);
    }
    return values.get(0);
  }

  boolean names(String label) {
    return all.stream().anyMatch(series -> series.labels().contains(label));
  }
}
