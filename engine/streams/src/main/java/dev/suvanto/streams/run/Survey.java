package dev.suvanto.streams.run;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicPartition;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.GroupStatus;
import dev.suvanto.actors.group.PartitionActivity;
import dev.suvanto.actors.group.Placement;
import dev.suvanto.actors.group.TaskId;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.streams.job.JobStatus;
import dev.suvanto.streams.job.JobStatus.State;
import dev.suvanto.streams.plan.Names;
import dev.suvanto.streams.progress.Checkpoint;
import dev.suvanto.streams.progress.Manifest;
import dev.suvanto.streams.progress.Progress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Puts one status together from a job's checkpoints, its group and the ends of its inputs. */
final class Survey {
  /** A task that has caught up and not committed for this long reads nothing. */
  private static final long STALE_RATE_MS = 2_000;

  private final Suvanto engine;
  private final EngineContext context;
  private final String pipeline;
  private final Map<TopicPartition, PartitionStatus> logs = new ConcurrentHashMap<>();

  Survey(Suvanto engine, String pipeline) {
    this.engine = engine;
    this.pipeline = pipeline;
    context = ((Engine) engine).context();
  }

  CompletionStage<JobStatus> take() {
    return Progress.glance(engine, pipeline).thenCompose(this::complete);
  }

  private CompletionStage<JobStatus> complete(Progress progress) {
    var manifest =
        progress
            .manifest()
            .orElseThrow(
                () ->
                    new RefusedException(
                        RefusedException.Reason.NOT_FOUND,
                        "No pipeline named '" + pipeline + "' has been started."));
    var node = context.node();
    var described =
        Results.all(
            manifest.inputs().keySet().stream()
                .flatMap(topic -> node.catalog().state().topic(topic).stream())
                .flatMap(topic -> topic.partitionIds().stream())
                .map(this::describe));
    var placements = Stored.ifFound(node.groups().placements(Names.group(pipeline)));
    var group = new Stored(engine, pipeline).group();
    return described
        .thenCompose(done -> group)
        .thenCombine(
            placements,
            (members, places) ->
                statusOf(progress, manifest, activities(members), places.orElse(Map.of())));
  }

  private CompletionStage<Void> describe(PartitionId partition) {
    return context
        .node()
        .partitions()
        .glance(partition)
        .thenAccept(log -> logs.put(new TopicPartition(partition.topic(), partition.index()), log))
        .exceptionally(unreachable -> null);
  }

  private static Map<TaskId, PartitionActivity> activities(Optional<GroupStatus> group) {
    var all = new HashMap<TaskId, PartitionActivity>();
    for (var each : group.map(GroupStatus::partitions).orElse(List.of())) {
      each.owner()
          .ifPresent(
              owner ->
                  all.put(new TaskId(each.topic(), each.partition().index()), owner.activity()));
    }
    return all;
  }

  private JobStatus statusOf(
      Progress progress,
      Manifest manifest,
      Map<TaskId, PartitionActivity> activities,
      Map<TaskId, Placement> places) {
    var watermarks = new Watermarks(manifest.graph());
    var tasks = new ArrayList<JobStatus.Task>();
    manifest
        .sections()
        .forEach(
            (section, count) -> {
              for (int partition = 0; partition < count; partition++) {
                var id = new TaskId(section, partition);
                tasks.add(
                    taskOf(
                        id,
                        manifest,
                        watermarks,
                        progress.of(section, partition),
                        Optional.ofNullable(activities.get(id)),
                        Optional.ofNullable(places.get(id))));
              }
            });
    return new JobStatus(
        pipeline,
        manifest.diagram(),
        manifest.graph(),
        Names.late(pipeline),
        watermarks.leastOf(tasks.stream().flatMap(task -> task.inputs().stream()).toList()),
        List.copyOf(tasks));
  }

  private JobStatus.Task taskOf(
      TaskId id,
      Manifest manifest,
      Watermarks watermarks,
      Optional<Checkpoint> checkpoint,
      Optional<PartitionActivity> activity,
      Optional<Placement> place) {
    var inputs =
        manifest.inputs().entrySet().stream()
            .filter(input -> input.getValue().section().equals(id.set()))
            .map(input -> inputOf(input.getKey(), input.getValue(), id.index(), checkpoint))
            .toList();
    boolean ended =
        checkpoint.filter(c -> c.ended() && c.generation() == manifest.generation()).isPresent();
    var state = ended ? State.FINISHED : activity.map(Survey::stateOf).orElse(State.UNASSIGNED);
    var counts = checkpoint.map(Checkpoint::counts).orElse(Checkpoint.Counts.NONE);
    boolean behind = inputs.stream().anyMatch(input -> input.lag().orElse(0) > 0);
    long nowMs = context.stage().clock().nowMs();
    return new JobStatus.Task(
        id.set(),
        id.index(),
        state,
        activity.filter(a -> stateOf(a) == State.STOPPED).map(PartitionActivity::trouble),
        place.flatMap(Placement::owner).map(Placement.Host::nodeId),
        place.stream().flatMap(p -> p.standbys().stream()).map(Placement.Host::nodeId).toList(),
        inputs,
        watermarks.leastOf(inputs),
        counts.read(),
        counts.written(),
        counts.late(),
        counts.failed(),
        checkpoint
            .filter(
                c ->
                    state == State.RUNNING && (behind || nowMs - c.committedAtMs() < STALE_RATE_MS))
            .map(Checkpoint::recordsPerSecond)
            .orElse(0.0),
        checkpoint.map(c -> Instant.ofEpochMilli(c.committedAtMs())));
  }

  private static State stateOf(PartitionActivity activity) {
    return switch (activity.kind()) {
      case STOPPED -> State.STOPPED;
      case RESTORING -> activity.trouble().isEmpty() ? State.RESTORING : State.STOPPED;
      default -> State.RUNNING;
    };
  }

  private JobStatus.Input inputOf(
      String topic, Manifest.Input input, int partition, Optional<Checkpoint> checkpoint) {
    var lanes =
        checkpoint.stream()
            .flatMap(found -> found.lanes().stream())
            .filter(lane -> Names.topicOf(lane.input()).equals(topic))
            .toList();
    var log = logs.get(new TopicPartition(topic, partition));
    long stored = lanes.stream().mapToLong(Checkpoint.Lane::offset).min().orElse(0);
    long offset = Math.max(stored, log == null ? 0 : log.startOffset());
    return new JobStatus.Input(
        topic,
        input.format().isPresent(),
        offset,
        log == null
            ? OptionalLong.empty()
            : OptionalLong.of(Math.max(0, log.stableOffset() - offset)),
        lanes.stream()
            .map(Checkpoint.Lane::watermarkMs)
            .min(Long::compare)
            .filter(timeMs -> timeMs != Long.MIN_VALUE)
            .map(Instant::ofEpochMilli));
  }
}
