package dev.suvanto.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.access.Caller;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.metrics.Health;
import dev.suvanto.metrics.Metric;
import dev.suvanto.metrics.Metrics;
import dev.suvanto.metrics.Series;
import dev.suvanto.server.api.Call.Nothing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The calls that tell how a node is doing. */
public final class MetricsCalls {
  /** A refresh ends by itself, but says so on a handler thread, and all of those may be held. */
  private static final long MAX_WAIT_SECONDS = 3;

  private static final Need<Nothing> NEED = Need.<Nothing>onCluster(Operation.DESCRIBE).atOnce();
  private static final String TEXT = "text/plain; charset=UTF-8";

  /**
   * One node at one moment. The first seven numbers after the health only rise while its engine
   * runs, so that two answers give rates.
   *
   * @param writes batches acknowledged, which took {@code writeSeconds} in all
   * @param errors batches that failed, and failures of storage
   * @param lag of the groups that this node coordinates and the caller may describe
   * @param underReplicated partitions of the whole cluster with a replica out of sync
   * @param offline partitions of the whole cluster that have no leader
   */
  public record Totals(
      long timeMs,
      Health health,
      long writtenRecords,
      long writtenBytes,
      long readRecords,
      long readBytes,
      long writes,
      double writeSeconds,
      long errors,
      long lag,
      long sizeBytes,
      long diskFreeBytes,
      long diskTotalBytes,
      long partitionsLed,
      long underReplicated,
      long offline,
      long failedReplicas,
      Optional<String> coldTrouble,
      long heapUsedBytes,
      long heapMaxBytes) {}

  public static final List<ContentCall> ALL =
      List.of(
          ContentCall.get(
              "/metrics",
              "Gives this node's meters in Prometheus's text format.",
              "text/plain",
              NEED,
              (engine, caller, none) ->
                  visibleTo(caller, engine.get()).thenApply(PrometheusText::of)),
          probe(
              "/health/live", "Answers 503 if only a restart can help, else 200.", Health::isLive),
          probe("/health/ready", "Answers 200 if this node can serve, else 503.", Health::isReady));

  public static final Call<Nothing, Totals> TOTALS =
      new Call<>(
          "GET",
          "/v1/metrics",
          "Gives this node's health, running totals and gauges.",
          Nothing.class,
          Totals.class,
          NEED);

  private MetricsCalls() {}

  /** Answers {@link #TOTALS}. */
  public static CompletionStage<Totals> totals(Suvanto engine, Caller caller) {
    return visibleTo(caller, engine).thenApply(all -> totals(engine.metrics(), all));
  }

  private static CompletionStage<List<Series>> visibleTo(Caller caller, Suvanto engine) {
    var metrics = engine.metrics();
    return metrics
        .refresh()
        .toCompletableFuture()
        .completeOnTimeout(null, MAX_WAIT_SECONDS, TimeUnit.SECONDS)
        .thenApplyAsync(
            done -> metrics.read().stream().filter(series -> maySee(caller, series)).toList());
  }

  /** The engine's own topics are part of the cluster, and a pipeline goes by its group. */
  private static boolean maySee(Caller caller, Series series) {
    return series
            .label("topic")
            .filter(topic -> !topic.startsWith("__") || topic.startsWith("__journal."))
            .map(topic -> caller.may(Operation.DESCRIBE, Resource.topic(topic)))
            .orElse(true)
        && series
            .label("group")
            .or(() -> series.label("pipeline").map(pipeline -> "pipeline." + pipeline))
            .map(group -> caller.may(Operation.DESCRIBE, Resource.group(group)))
            .orElse(true);
  }

  private static Totals totals(Metrics metrics, List<Series> all) {
    var jvm = Runtime.getRuntime();
    return new Totals(
        System.currentTimeMillis(),
        metrics.health(),
        (long) sum(all, Metric.WRITTEN_RECORDS),
        (long) sum(all, Metric.WRITTEN_BYTES),
        (long) sum(all, Metric.READ_RECORDS),
        (long) sum(all, Metric.READ_BYTES),
        (long) sum(all, Metric.WRITES),
        sum(all, Metric.WRITES_SECONDS),
        (long) (sum(all, Metric.WRITE_ERRORS) + sum(all, Metric.STORAGE_FAILURES)),
        (long) sum(all, Metric.GROUP_LAG),
        (long) sum(all, Metric.STORED_BYTES),
        (long) sum(all, Metric.DISK_FREE),
        (long) sum(all, Metric.DISK_CAPACITY),
        (long) sum(all, Metric.PARTITIONS_LED),
        (long) sum(all, Metric.CLUSTER_UNDER_REPLICATED),
        (long) sum(all, Metric.CLUSTER_OFFLINE),
        (long) sum(all, Metric.REPLICAS_FAILED),
        metrics.coldTrouble(),
        jvm.totalMemory() - jvm.freeMemory(),
        jvm.maxMemory());
  }

  private static double sum(List<Series> all, Metric metric) {
    return all.stream().filter(each -> each.metric() == metric).mapToDouble(Series::value).sum();
  }

  /** Anyone may ask, so the answer gives no reason. */
  private static ContentCall probe(String path, String summary, Predicate<Health> passes) {
    return ContentCall.get(
        path,
        summary,
        "text/plain",
        Need.noLogin(),
        (engine, caller, none) ->
            completedStage(
                passes.test(healthOf(engine))
                    ? Content.of(TEXT, "yes\n".getBytes(UTF_8))
                    : new Content(503, TEXT, "no\n".getBytes(UTF_8), Map.of())));
  }

  /** A server has no engine to give until one is ready, and starts another if that is downed. */
  private static Health healthOf(Supplier<Suvanto> engine) {
    try {
      return engine.get().metrics().health();
    } catch (RefusedException none) {
      return Health.STARTING;
    }
  }
}
