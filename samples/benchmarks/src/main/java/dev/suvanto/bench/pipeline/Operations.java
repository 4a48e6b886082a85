package dev.suvanto.bench.pipeline;

import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

  private static @Nullable StreamsPeer peer;

  private Operations() {}

  static synchronized StreamsPeer peer(Method method) throws IOException, InterruptedException {
    if (peer == null) {
      peer = new StreamsPeer(method);
    }
    return peer;
  }

  /** Stops the broker that these workloads share, if one of them has started it. */
  public static synchronized void stopBroker() throws IOException {
    if (peer != null) {
      peer.close();
      peer = null;
    }
  }

  static long total(Map<Long, Long> weights) {
    return weights.values().stream().mapToLong(Long::longValue).sum();
  }
}
