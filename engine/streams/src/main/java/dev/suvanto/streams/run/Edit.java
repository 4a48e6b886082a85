package dev.suvanto.streams.run;

import static java.util.concurrent.CompletableFuture.completedStage;
import static java.util.stream.Collectors.joining;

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
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.task.Frames;
import dev.suvanto.streams.topology.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** Judges whether a pipeline can go on from what an earlier version of it has stored. */
final class Edit {
  private static final int FETCH_BYTES = 1 << 20;

  private final Node node;
  private final Plan plan;
  private final Progress progress;
  private final Manifest before;
  private final Manifest after;
  private final Readers readers;

  Edit(Node node, Plan plan, Progress progress, Manifest after) {
    this.node = node;
    this.plan = plan;
    this.progress = progress;
    this.after = after;
    before = progress.manifest().orElseThrow();
    readers = new Readers(node, plan, progress, after);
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
                    plan,
                    "store '%s' %s".formatted(name, conflict),
                    "Undo the change, give up that state with dropState(\"%s\"), or reset the pipeline to compute it all again."
                        .formatted(name));
              } else if (!conflict.isEmpty()) {
                obsolete.add(stored.changelog());
              }
            });
    readers.requirePositions();
    requireWholeTables(droppedStores);
    var replaced =
        before.repartitions().stream()
            .filter(topic -> !Objects.equals(formatOf(before, topic), formatOf(after, topic)))
            .toList();
    obsolete.addAll(replaced);
    return Results.all(
            Stream.concat(replaced.stream(), readers.rewiredRepartitions())
                .flatMap(topic -> node.catalog().state().topic(topic).stream())
                .flatMap(topic -> topic.partitionIds().stream())
                .map(partition -> requireDrained(partition, positionIn(partition))))
        .thenApply(drained -> obsolete);
  }

  /** Whether the edit is right only while the earlier version commits nothing more. */
  boolean movesReaders() {
    return readers.anyMoved();
  }

  /** A table that lacks its older rows gives wrong results, and nobody would know. */
  private void requireWholeTables(Set<String> droppedStores) {
    var lacking =
        plan.vertices().stream()
            .flatMap(
                vertex ->
                    storesOfWholeTables(vertex)
                        .filter(name -> !before.stores().containsKey(name))
                        .filter(name -> !droppedStores.contains(name))
                        .filter(name -> stemsFromWhatWasRead(vertex)))
            .toList();
    if (!lacking.isEmpty()) {
      throw refused(
          plan,
          "%s would lack the rows that the pipeline has already read"
              .formatted(
                  lacking.stream().map("the new store '%s'"::formatted).collect(joining(" and "))),
          "Undo the change, go on without those rows with %s, or reset the pipeline to compute it all again."
              .formatted(
                  lacking.stream().map("dropState(\"%s\")"::formatted).collect(joining("."))));
    }
  }

  /**
   * A table counts even if nothing joins it yet, since a later edit could not tell what it lacks.
   */
  private static Stream<String> storesOfWholeTables(Vertex vertex) {
    return vertex.step() instanceof Step.Apply step
            && (step.combinesRows() || step.kind().equals(Step.Apply.TABLE))
        ? step.stores().stream().map(StoreSpec::name)
        : Stream.empty();
  }

  /** Whether a store holds a table's rows, or totals from which such rows are taken out again. */
  private boolean mirrorsTable(String store) {
    return usersOf(store)
        .anyMatch(
            vertex -> storesOfWholeTables(vertex).anyMatch(store::equals) || isRegrouped(vertex));
  }

  private static boolean isRegrouped(Vertex vertex) {
    return vertex.inputs().stream()
        .map(Vertex.Edge::from)
        .anyMatch(
            from ->
                (from.step() instanceof Step.Apply step && !step.stores().isEmpty())
                    ? step.kind().equals(Step.Apply.REGROUP)
                    : isRegrouped(from));
  }

  private boolean stemsFromWhatWasRead(Vertex vertex) {
    return vertex.entries().stream()
        .anyMatch(
            entry ->
                entry.isRepartition()
                    ? stemsFromWhatWasRead(entry)
                    : readers.hasRead(plan.keyOf(entry)));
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
    return (mirrorsTable(name) ? readers.changeOfSources(name) : Optional.<String>empty())
        .orElseGet(() -> changeOfSides(name, stored.sides(), now.sides()));
  }

  /**
   * Rows that are combined must go on coming from the same tables. A stream may gain steps and
   * inputs, but the sides of a join must not change places.
   */
  private String changeOfSides(String store, List<String> was, List<String> now) {
    boolean combinesRows =
        usersOf(store)
            .anyMatch(
                vertex ->
                    isRegrouped(vertex)
                        || (vertex.step() instanceof Step.Apply step && step.combinesRows()));
    boolean swapped =
        usersOf(store)
                .anyMatch(
                    vertex -> vertex.step() instanceof Step.Apply step && step.stores().size() == 2)
            && was.size() == 2
            && now.equals(List.of(was.get(1), was.get(0)));
    return !was.equals(now) && (combinesRows || swapped)
        ? "was filled from %s, and would now be from %s"
            .formatted(String.join(" and ", was), String.join(" and ", now))
        : "";
  }

  private Stream<Vertex> usersOf(String store) {
    return plan.vertices().stream()
        .filter(vertex -> vertex.step() instanceof Step.Apply step && step.uses(store));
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
                plan,
                "topic '%s' still holds records that the edited steps would not read"
                    .formatted(partition.topic()),
                "Run the earlier version until it has caught up, or reset the pipeline.");
          }
          return fetched.next().offset() < fetched.status().stableOffset()
              ? requireDrained(partition, fetched.next())
              : completedStage(null);
        });
  }

  static RefusedException refused(Plan plan, String cause, String remedy) {
    return new RefusedException(
        Reason.CONFLICT,
        "Pipeline '%s' does not fit what is stored for it: %s. It has not started, and its state is unchanged. %s"
            .formatted(plan.name(), cause, remedy));
  }
}
