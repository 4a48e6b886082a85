package dev.suvanto.streams.run;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Suvanto;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.metrics.EngineMetrics;
import dev.suvanto.engine.metrics.Sheet;
import dev.suvanto.streams.job.Job;
import dev.suvanto.streams.job.JobOptions;
import dev.suvanto.streams.job.JobStatus;
import dev.suvanto.streams.plan.Names;
import dev.suvanto.streams.state.serving.Owners;
import dev.suvanto.streams.task.StreamsSettings;
import dev.suvanto.streams.task.Throughput;
import dev.suvanto.streams.topology.Step;
import dev.suvanto.streams.topology.Topology;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The jobs of one engine. Thread-safe. */
public final class Jobs {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,99}");

  private final Suvanto engine;
  private final EngineContext context;
  private final Throughput throughput;
  private final Set<String> running = ConcurrentHashMap.newKeySet();

  private Jobs(Suvanto engine, EngineContext context) {
    this.engine = engine;
    this.context = context;
    throughput = Throughput.of(context);
    EngineMetrics.of(engine).add(this::report);
  }

  public static Jobs of(Suvanto engine) {
    return ((Engine) engine).context().part(Jobs.class, context -> new Jobs(engine, context));
  }

  /** Starts a job without waiting, or throws why this one never could run here. */
  public Job launch(Topology topology, JobOptions options) {
    String name = topology.name();
    check(name);
    var sources =
        topology.steps().stream()
            .filter(Step.Source.class::isInstance)
            .map(step -> ((Step.Source<?, ?>) step).topic().name())
            .toList();
    if (sources.isEmpty()) {
      throw new RefusedException(
          Reason.INVALID, "Pipeline '%s' reads no topic, so it has not started.".formatted(name));
    }
    if (options.errorPolicy().deadLetterTopic().filter(sources::contains).isPresent()) {
      throw new RefusedException(
          Reason.INVALID,
          "Pipeline '%s' cannot send dead letters to a topic that it reads, so it has not started."
              .formatted(name));
    }
    var longest = StreamsSettings.from(context.config()).longestCommitInterval();
    if (options.commitInterval().compareTo(longest) > 0) {
      throw new RefusedException(
          Reason.INVALID,
          "Pipeline '%s' cannot commit every %s: with suvanto.pipeline.transaction-timeout added, that is over suvanto.transactions.max-timeout. It has not started. Commit more often, or raise that limit."
              .formatted(name, options.commitInterval()));
    }
    if (!running.add(name)) {
      throw new RefusedException(
          Reason.CONFLICT,
          "Pipeline '%s' already runs on this engine, so it was not started again. Stop that job first, and wait until it has."
              .formatted(name));
    }
    throughput.begin(name);
    return RunningJob.start(engine, topology, options, () -> ended(name));
  }

  private void ended(String name) {
    throughput.end(name);
    running.remove(name);
  }

  private void report(Sheet sheet) {
    throughput.report(sheet);
    running.stream().sorted().forEach(name -> new JobFigures(engine, name).report(sheet));
    if (!running.isEmpty()) {
      Owners.of(context).report(sheet);
    }
  }

  public CompletionStage<List<String>> list() {
    var node = context.node();
    return context.toUser(
        node.upToDate()
            .thenApply(
                done ->
                    node.catalog().state().topics().stream()
                        .flatMap(topic -> Names.pipelineOf(topic.name()).stream())
                        .sorted()
                        .toList()));
  }

  public CompletionStage<JobStatus> status(String pipeline) {
    check(pipeline);
    return context.toUser(new Survey(engine, pipeline).take());
  }

  public CompletionStage<Void> reset(String pipeline) {
    check(pipeline);
    return context.toUser(new Stored(engine, pipeline).reset());
  }

  private static void check(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new RefusedException(
          Reason.INVALID,
          "A pipeline cannot be named '%s': the name becomes part of its topics'. Use 1 to 100 letters, digits, '_' and '-', starting with a letter or digit."
              .formatted(name));
    }
  }
}
