package dev.suvanto.streams.run;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Suvanto;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.GroupStatus;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.streams.plan.Names;
import dev.suvanto.streams.progress.Manifest;
import dev.suvanto.streams.progress.Progress;
import dev.suvanto.streams.state.local.NodeState;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Changes what the engine holds for a pipeline: its manifest, topics, group and producers. */
final class Stored {
  private static final Duration UNUSED_TIMEOUT = Duration.ofMinutes(1);

  private final Suvanto engine;
  private final EngineContext context;
  private final String pipeline;

  Stored(Suvanto engine, String pipeline) {
    this.engine = engine;
    this.pipeline = pipeline;
    context = ((Engine) engine).context();
  }

  /** Forgets state and positions. Output and late records stay. */
  CompletionStage<Void> reset() {
    return requireStopped("reset")
        .thenCompose(stopped -> Progress.read(engine, pipeline))
        .thenCompose(
            progress ->
                progress
                    .manifest()
                    .map(stored -> write(stored.beingReset()).thenCompose(done -> erase(stored)))
                    .orElse(completedStage(null)));
  }

  /** The manifest goes last, so that this can be done again if it is cut short. */
  CompletionStage<Void> erase(Manifest manifest) {
    var changelogs = manifest.stores().values().stream().map(Manifest.Stored::changelog);
    return fence(manifest.sections())
        .thenCompose(
            done -> delete(Stream.concat(changelogs, manifest.repartitions().stream()).toList()))
        .thenCompose(done -> ifFound(context.node().groups().delete(Names.group(pipeline))))
        .thenCompose(done -> NodeState.of(context, pipeline).deleteFiles())
        .thenCompose(done -> delete(List.of(Names.progress(pipeline))));
  }

  CompletionStage<Void> write(Manifest manifest) {
    return engine
        .topic(Progress.topic(pipeline))
        .send(Progress.MANIFEST, Progress.bytesOf(manifest))
        .thenAccept(position -> {});
  }

  CompletionStage<Void> delete(Collection<String> topics) {
    var catalog = context.node().catalog();
    return Results.all(topics.stream().map(topic -> ifFound(catalog.deleteTopic(topic))))
        .thenAccept(all -> {});
  }

  /** Ends what tasks that will not run again have left open. */
  CompletionStage<Void> fence(Map<String, Integer> sections) {
    return Results.all(
            sections.entrySet().stream()
                .flatMap(
                    section ->
                        IntStream.range(0, section.getValue())
                            .mapToObj(index -> Names.producer(pipeline, section.getKey(), index)))
                .map(id -> context.transactions().open(id, UNUSED_TIMEOUT))
                .map(producer -> producer.ready().whenComplete((done, e) -> producer.close())))
        .thenAccept(all -> {});
  }

  CompletionStage<Optional<GroupStatus>> group() {
    return ifFound(context.node().groups().describe(Names.group(pipeline)));
  }

  CompletionStage<Void> requireStopped(String what) {
    return group()
        .thenAccept(
            group -> {
              var members = group.stream().flatMap(found -> found.members().stream()).toList();
              if (!members.isEmpty()) {
                throw new RefusedException(
                    Reason.CONFLICT,
                    "Pipeline '%s' cannot be %s while it runs, as it does on %d node(s). Nothing was changed. Stop it everywhere first."
                        .formatted(pipeline, what, members.size()));
              }
            });
  }

  static <T> CompletionStage<Optional<T>> ifFound(CompletionStage<T> stage) {
    return stage.handle(
        (result, failure) -> {
          if (failure != null && Fault.of(failure).kind() != Fault.Kind.NOT_FOUND) {
            throw new CompletionException(Fault.unwrap(failure));
          }
          return Optional.ofNullable(result);
        });
  }
}
