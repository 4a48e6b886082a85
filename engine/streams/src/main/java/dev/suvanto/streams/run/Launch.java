package dev.suvanto.streams.run;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.Start;
import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.streams.job.JobOptions;
import dev.suvanto.streams.plan.Graphs;
import dev.suvanto.streams.plan.Lineage;
import dev.suvanto.streams.plan.Origins;
import dev.suvanto.streams.plan.Plan;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.progress.Manifest;
import dev.suvanto.streams.progress.Progress;
import dev.suvanto.streams.state.Format;
import dev.suvanto.streams.state.local.NodeState;
import dev.suvanto.streams.task.Setup;
import dev.suvanto.streams.task.StreamsSettings;
import dev.suvanto.streams.topology.Description;
import dev.suvanto.streams.topology.Step;
import dev.suvanto.streams.topology.Topology;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** One attempt to make ready all that a job's tasks need. Every part of it can be repeated. */
final class Launch {
  private static final String SEGMENT_BYTES = Integer.toString(32 << 20);

  private final Suvanto engine;
  private final EngineContext context;
  private final Topology topology;
  private final JobOptions options;
  private final Stored stored;
  private final Map<String, TopicInfo> topics = new ConcurrentHashMap<>();

  Launch(Suvanto engine, Topology topology, JobOptions options) {
    this.engine = engine;
    this.topology = topology;
    this.options = options;
    context = ((Engine) engine).context();
    stored = new Stored(engine, topology.name());
  }

  CompletionStage<Setup> prepare() {
    return ensure(namedTopics())
        .thenCompose(done -> readProgress())
        .thenCompose(
            progress -> {
              var plan =
                  new Plan(
                      topology,
                      name -> topic(name).partitions().size(),
                      name -> topic(name).keysMoved());
              return manifestOf(plan, progress.manifest())
                  .thenCompose(manifest -> adopt(plan, progress, manifest))
                  .thenCompose(manifest -> withGlobals(plan, manifest));
            });
  }

  private List<TopicSpec<?, ?>> namedTopics() {
    var named = new ArrayList<TopicSpec<?, ?>>();
    for (var step : topology.steps()) {
      if (step instanceof Step.Source<?, ?> source) {
        named.add(source.topic());
      } else if (step instanceof Step.Sink<?, ?> sink) {
        named.add(sink.topic());
      }
    }
    options
        .errorPolicy()
        .deadLetterTopic()
        .ifPresent(name -> named.add(TopicSpec.of(name, Codec.bytes(), Codec.bytes())));
    return named;
  }

  private CompletionStage<Void> ensure(List<TopicSpec<?, ?>> specs) {
    return Results.all(specs.stream().map(spec -> context.bind(spec).resolved()))
        .thenAccept(all -> all.forEach(topic -> topics.put(topic.name(), topic)));
  }

  private TopicInfo topic(String name) {
    return requireNonNull(topics.get(name));
  }

  private CompletionStage<Progress> readProgress() {
    return Progress.read(engine, topology.name())
        .thenCompose(
            progress ->
                progress
                    .manifest()
                    .filter(Manifest::resetting)
                    .map(left -> stored.erase(left).thenCompose(done -> readProgress()))
                    .orElse(completedStage(progress)));
  }

  private CompletionStage<Manifest> manifestOf(Plan plan, Optional<Manifest> earlier) {
    var sections = new TreeMap<String, Integer>();
    var inputs = new TreeMap<String, Manifest.Input>();
    var stores = new TreeMap<String, Manifest.Stored>();
    var origins = new Origins(plan);
    for (var section : plan.sections()) {
      sections.put(section.name(), section.partitions());
      for (var entry : section.entries()) {
        inputs
            .computeIfAbsent(
                plan.topicOf(entry),
                topic -> new Manifest.Input(section.name(), formatOf(plan, entry), new TreeMap<>()))
            .readers()
            .put(plan.keyOf(entry), plan.traitsOf(entry));
      }
      for (var spec : section.stores()) {
        String changelog = NodeState.changelog(plan.name(), spec, section.partitions()).name();
        stores.put(
            spec.name(),
            new Manifest.Stored(
                spec.signature(),
                section.partitions(),
                section.name(),
                changelog,
                origins.sidesOf(spec.name())));
      }
    }
    var sources = inputs.keySet().stream().filter(topics::containsKey).map(this::topic).toList();
    var known = earlier.map(Manifest::inputs).orElse(Map.of());
    var fresh =
        sources.stream()
            .filter(
                topic ->
                    !known.containsKey(topic.name()) && !options.start().equals(Start.oldest()));
    var bounded = sources.stream().filter(topic -> options.bounded());
    long generation = earlier.map(Manifest::generation).orElse(0L);
    return offsets(fresh, topic -> topic.id().toString(), this::startOf)
        .thenCombine(
            offsets(bounded, TopicInfo::name, this::endOf),
            (starts, ends) -> {
              earlier.ifPresent(manifest -> manifest.starts().forEach(starts::putIfAbsent));
              return new Manifest(
                  Progress.VERSION,
                  generation,
                  Description.of(topology),
                  Graphs.of(plan),
                  sections,
                  inputs,
                  stores,
                  starts,
                  options.bounded() ? Optional.of(ends) : Optional.empty(),
                  false);
            });
  }

  /** All that must stay the same for a repartition's records and marks to keep their meaning. */
  private static Optional<String> formatOf(Plan plan, Vertex entry) {
    if (!(entry.step() instanceof Step.Repartition<?, ?> step)) {
      return Optional.empty();
    }
    var sources = new Lineage(plan, entry, 0).sources().stream().map(source -> source.topic());
    return Optional.of(
        "%s to %s, from %d to %d partitions, out of %s"
            .formatted(
                Format.of(step.keys()),
                Format.of(step.values()),
                plan.writerOf(entry).partitions(),
                plan.sectionOf(entry).partitions(),
                sources.distinct().sorted().toList()));
  }

  private static CompletionStage<Map<String, List<Long>>> offsets(
      Stream<TopicInfo> topics,
      Function<TopicInfo, String> keyOf,
      Function<PartitionId, CompletionStage<Long>> offsetOf) {
    return Results.all(
            topics.map(
                topic ->
                    Results.all(topic.partitionIds().stream().map(offsetOf))
                        .thenApply(offsets -> Map.entry(keyOf.apply(topic), offsets))))
        .thenApply(
            entries -> {
              var all = new TreeMap<String, List<Long>>();
              entries.forEach(entry -> all.put(entry.getKey(), entry.getValue()));
              return all;
            });
  }

  private CompletionStage<Long> startOf(PartitionId partition) {
    if (options.start() instanceof Start.Time time) {
      return context
          .node()
          .partitions()
          .positionAt(partition, time.timestampMs())
          .thenApply(LogPosition::offset);
    }
    return options.start() instanceof Start.Offset exact
        ? completedStage(exact.offset())
        : endOf(partition);
  }

  private CompletionStage<Long> endOf(PartitionId partition) {
    return context.node().partitions().describe(partition).thenApply(PartitionStatus::stableOffset);
  }

  /** Makes the manifest the stored one, after which nodes that run another version stop. */
  private CompletionStage<Manifest> adopt(Plan plan, Progress progress, Manifest manifest) {
    var earlier = progress.manifest();
    CompletionStage<Void> cleared =
        earlier.isEmpty()
            ? completedStage(null)
            : clearWayFor(new Edit(context.node(), plan, progress, manifest));
    var ready = cleared.thenCompose(done -> ensure(ownTopics(plan)));
    if (earlier.equals(Optional.of(manifest))) {
      return ready.thenApply(done -> manifest);
    }
    var next = manifest.in(Math.max(manifest.generation() + 1, context.stage().clock().nowMs()));
    var retired = new TreeMap<>(earlier.map(Manifest::sections).orElse(Map.of()));
    retired.keySet().removeAll(next.sections().keySet());
    return ready
        .thenCompose(done -> stored.write(next))
        .thenCompose(done -> stored.fence(retired))
        .thenApply(done -> next);
  }

  private CompletionStage<Void> clearWayFor(Edit edit) {
    return edit.obsoleteTopics(options.droppedStores())
        .thenCompose(
            obsolete ->
                obsolete.isEmpty() && !edit.movesReaders()
                    ? completedStage(null)
                    : stored
                        .requireStopped("edited in this way")
                        .thenCompose(done -> stored.delete(obsolete)));
  }

  private static List<TopicSpec<?, ?>> ownTopics(Plan plan) {
    var own = new ArrayList<TopicSpec<?, ?>>();
    for (var section : plan.sections()) {
      for (var store : section.stores()) {
        own.add(NodeState.changelog(plan.name(), store, section.partitions()));
      }
      for (var entry : section.entries()) {
        if (entry.step() instanceof Step.Repartition<?, ?> step) {
          own.add(
              TopicSpec.of(plan.topicOf(entry), step.keys(), step.values())
                  .partitions(section.partitions())
                  .setting("segment.bytes", SEGMENT_BYTES));
        }
      }
    }
    own.replaceAll(spec -> spec.setting("max.message.bytes", Integer.toString(Batch.MAX_BYTES)));
    own.add(Progress.topic(plan.name()));
    return own;
  }

  private CompletionStage<Setup> withGlobals(Plan plan, Manifest manifest) {
    var globals = new LinkedHashMap<TopicSpec<?, ?>, Table<?, ?>>();
    plan.globals().forEach(spec -> globals.put(spec, engine.table(spec)));
    var settings = StreamsSettings.from(context.config());
    return Results.all(globals.values().stream().map(table -> table.ready().thenAccept(all -> {})))
        .whenComplete(
            (done, failure) -> {
              if (failure != null) {
                globals.values().forEach(Table::close);
              }
            })
        .thenApply(
            done ->
                new Setup(
                    engine, plan, options, settings, manifest, new TreeMap<>(topics), globals));
  }
}
