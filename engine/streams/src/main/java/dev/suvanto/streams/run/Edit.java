package dev.suvanto.streams.run;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.streams.plan.Plan;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.progress.Checkpoint;
import dev.suvanto.streams.progress.Manifest;
import dev.suvanto.streams.progress.Progress;
import dev.suvanto.streams.task.Frames;
import dev.suvanto.streams.topology.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Judges whether a pipeline can go on from what an earlier version of it has stored. */
final class Edit {
  private static final int FETCH_BYTES = 1 << 20;

  private final Node node;
  private final Plan plan;
  private final Progress progress;
  private final Manifest before;
  private final Manifest after;

  Edit(Node node, Plan plan, Progress progress, Manifest after) {
    this.node = node;
    this.plan = plan;
    this.progress = progress;
    this.after = after;
    before = progress.manifest().orElseThrow();
  }

  /** The topics that have to be deleted first. It fails if that would lose what is not dropped. */
  CompletionStage<List<String>> obsoleteTopics(Set<String> droppedStores) {
    var obsolete = new ArrayList<String>();
    before
        .stores()
        .forEach(
            (name, stored) -> {
              String conflict = conflict(name, stored);
              if (!conflict.isEmpty() && !droppedStores.contains(name)) {
                throw refused(
                    "store '%s' %s".formatted(name, conflict),
                    "Undo the change, give up that state with dropState(\"%s\"), or reset the pipeline to compute it all again."
                        .formatted(name));
              } else if (!conflict.isEmpty()) {
                obsolete.add(stored.changelog());
              }
            });
    plan.vertices().forEach(vertex -> requireWholeTable(vertex, droppedStores));
    var replaced =
        before.repartitions().stream()
            .filter(topic -> !Objects.equals(formatOf(before, topic), formatOf(after, topic)))
            .toList();
    obsolete.addAll(replaced);
    return Results.all(
            replaced.stream()
                .flatMap(topic -> node.catalog().state().topic(topic).stream())
                .flatMap(topic -> topic.partitionIds().stream())
                .map(partition -> requireDrained(partition, positionIn(partition))))
        .thenApply(drained -> obsolete);
  }

  /** A join with a table that lacks its older rows would drop records, and nobody would know. */
  private void requireWholeTable(Vertex vertex, Set<String> droppedStores) {
    if (!(vertex.step() instanceof Step.Apply step) || !step.kind().equals(Step.Apply.TABLE)) {
      return;
    }
    for (var store : step.stores()) {
      String name = store.name();
      if (!before.stores().containsKey(name)
          && !droppedStores.contains(name)
          && isLookedUp(name, vertex)
          && stemsFromWhatWasRead(vertex)) {
        throw refused(
            "a stream would join the new store '%s', which would lack the rows that the pipeline has already read"
                .formatted(name),
            "Undo the change, let that store start empty with dropState(\"%s\"), or reset the pipeline to compute it all again."
                .formatted(name));
      }
    }
  }

  private boolean isLookedUp(String store, Vertex writer) {
    return plan.vertices().stream()
        .anyMatch(
            other ->
                !other.equals(writer)
                    && other.step() instanceof Step.Apply step
                    && step.uses(store));
  }

  private boolean stemsFromWhatWasRead(Vertex vertex) {
    return vertex.entries().stream()
        .anyMatch(
            entry ->
                entry.isRepartition() ? stemsFromWhatWasRead(entry) : wasRead(plan.keyOf(entry)));
  }

  private boolean wasRead(String input) {
    return progress.checkpoints().stream()
        .flatMap(checkpoint -> checkpoint.lanes().stream())
        .filter(lane -> node.catalog().state().topic(lane.topicId()).isPresent())
        .anyMatch(lane -> lane.input().equals(input) && lane.offset() > 0);
  }

  private static String formatOf(Manifest manifest, String topic) {
    var input = manifest.inputs().get(topic);
    return input == null ? "" : input.format().orElse("");
  }

  /** Empty if the stored state can be used. */
  private String conflict(String name, Manifest.Stored stored) {
    var now = after.stores().get(name);
    if (now == null) {
      return "holds state, and no step of that name is left";
    } else if (!now.signature().equals(stored.signature())) {
      return "holds a %s, and would now be a %s".formatted(stored.signature(), now.signature());
    } else if (now.partitions() != stored.partitions()) {
      return "is kept in %d partition(s), and its keys would now be spread over %d"
          .formatted(stored.partitions(), now.partitions());
    } else if (node.catalog().state().topic(stored.changelog()).isEmpty()) {
      return "has lost its changelog, topic '%s'".formatted(stored.changelog());
    }
    return "";
  }

  private LogPosition positionIn(PartitionId partition) {
    var section = Objects.requireNonNull(before.inputs().get(partition.topic())).section();
    long offset =
        progress.of(section, partition.index()).stream()
            .flatMap(checkpoint -> checkpoint.lanes().stream())
            .filter(lane -> lane.topicId().equals(partition.topicId()))
            .mapToLong(Checkpoint.Lane::offset)
            .min()
            .orElse(LogPosition.OLDEST.offset());
    return LogPosition.at(offset);
  }

  private CompletionStage<Void> requireDrained(PartitionId partition, LogPosition from) {
    var answer = new CompletableFuture<FetchResult>();
    var request = new FetchRequest(from, FETCH_BYTES, Isolation.COMMITTED, false);
    node.partitions().fetch(partition, request, answer::complete);
    return answer.thenCompose(
        result -> {
          if (result instanceof FetchResult.Failed failed) {
            throw failed.fault();
          }
          if (!(result instanceof FetchResult.Fetched fetched)
              || fetched.batches().stream()
                  .anyMatch(batch -> Frames.hasData(batch, from.offset()))) {
            throw refused(
                "topic '%s' still holds records that the edited steps would not read"
                    .formatted(partition.topic()),
                "Run the earlier version until it has caught up, or reset the pipeline.");
          }
          return fetched.next().offset() < fetched.status().stableOffset()
              ? requireDrained(partition, fetched.next())
              : completedStage(null);
        });
  }

  private RefusedException refused(String cause, String remedy) {
    return new RefusedException(
        Reason.CONFLICT,
        "Pipeline '%s' does not fit what is stored for it: %s. It has not started, and its state is unchanged. %s"
            .formatted(plan.name(), cause, remedy));
  }
}
