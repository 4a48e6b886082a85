package dev.suvanto.streams.task;

import static java.util.Objects.requireNonNull;

import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.TopicPartition;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.streams.job.JobOptions;
import dev.suvanto.streams.plan.Plan;
import dev.suvanto.streams.progress.Manifest;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * What the tasks of a job on one node share. Immutable.
 *
 * @param topics every topic that the plan names, and the job's own
 * @param globals loaded
 */
public record Setup(
    Suvanto engine,
    Plan plan,
    JobOptions options,
    StreamsSettings settings,
    Manifest manifest,
    Map<String, TopicInfo> topics,
    Map<TopicSpec<?, ?>, Table<?, ?>> globals) {

  public EngineContext context() {
    return ((Engine) engine).context();
  }

  public void closeGlobals() {
    globals.values().forEach(Table::close);
  }

  Clock clock() {
    return context().stage().clock();
  }

  public TopicInfo topic(String name) {
    return requireNonNull(topics.get(name));
  }

  /** Where the committed records of these partitions end, at some moment after the call. */
  public CompletionStage<ToLongFunction<TopicPartition>> endsOf(
      Collection<TopicPartition> sources) {
    var partitions = context().node().partitions();
    return Results.all(
            sources.stream()
                .map(
                    source ->
                        partitions
                            .describe(topic(source.topic()).partition(source.partition()))
                            .thenApply(status -> Map.entry(source, status.stableOffset()))))
        .thenApply(Setup::lookUp);
  }

  private static ToLongFunction<TopicPartition> lookUp(List<Map.Entry<TopicPartition, Long>> ends) {
    var all = ends.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    return source -> requireNonNull(all.get(source));
  }
}
