package dev.suvanto.bench.pipeline;

import dev.suvanto.bench.harness.Workload;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every operator, each as a workload. */
public final class Operations {
  /** No operator may be less far ahead of Kafka Streams. */
  static final double FLOOR = 3;

  static final int MILLION = 1_000_000;

  public static final List<Workload> ALL =
      Stream.of(Aggregates.ALL, Joins.ALL, Steps.ALL).<Workload>flatMap(List::stream).toList();

  public static final Workload WINDOW_ON_JET =
      new WindowOnJet(
          "window-jet",
          1,
          Aggregates.ALL.stream()
              .filter(row -> row.name().equals("window"))
              .findAny()
              .orElseThrow());

  private Operations() {}

  static long total(Map<Long, Long> weights) {
    return weights.values().stream().mapToLong(Long::longValue).sum();
  }
}
