package dev.suvanto.streams.run;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.node.Node;
import dev.suvanto.streams.plan.Names;
import dev.suvanto.streams.plan.Plan;
import dev.suvanto.streams.progress.Checkpoint;
import dev.suvanto.streams.progress.Manifest;
import dev.suvanto.streams.progress.Progress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Judges whether an edit could give one reader the position of another. Readers have no names, so
 * positions are stored by their order, and a change shows only in the stores and topics they feed.
 */
final class Readers {
  private final Node node;
  private final Plan plan;
  private final Progress progress;
  private final Manifest before;
  private final Manifest after;

  Readers(Node node, Plan plan, Progress progress, Manifest after) {
    this.node = node;
    this.plan = plan;
    this.progress = progress;
    this.after = after;
    before = progress.manifest().orElseThrow();
  }

  /** Fails if a reader could skip or repeat records. */
  void requirePositions() {
    rearrangedTopics().forEach(this::requireLevel);
    for (String topic : after.inputs().keySet()) {
      readersOf(after, topic)
          .forEach(
              (reader, targets) -> {
                if (Names.isTable(reader) && !readersOf(before, topic).containsKey(reader)) {
                  targets.forEach(target -> requireNotFed(topic, target));
                }
              });
    }
  }

  boolean anyMoved() {
    return Stream.concat(rearrangedTopics(), rewiredRepartitions()).findAny().isPresent();
  }

  /** Those that keep their names, and whose unread records would reach other old targets. */
  Stream<String> rewiredRepartitions() {
    return before.repartitions().stream()
        .filter(after.inputs()::containsKey)
        .filter(topic -> !lastingTargets(before, topic).equals(lastingTargets(after, topic)));
  }

  /** Whether a reader of a source would start after some of its records. */
  boolean hasRead(String reader) {
    return partitionsOf(Names.topicOf(reader))
        .anyMatch(
            partition ->
                progress.lane(reader, partition.index(), partition.index()).stream()
                    .anyMatch(lane -> offsetOf(lane, partition) > 0));
  }

  /** Words for a source that has been read, and that starts or ceases to feed a store. */
  Optional<String> changeOfSources(String store) {
    String target = Plan.storeTarget(store);
    return readSourceOnlyIn(before, after, target)
        .map("depends on rows of topic '%s', which would no longer feed it"::formatted)
        .or(
            () ->
                readSourceOnlyIn(after, before, target)
                    .map("would lack the rows already read from topic '%s'"::formatted));
  }

  private Optional<String> readSourceOnlyIn(Manifest one, Manifest other, String target) {
    return one.inputs().keySet().stream()
        .filter(topic -> !one.repartitions().contains(topic))
        .filter(topic -> feeders(other, topic, target).findAny().isEmpty())
        .filter(topic -> feeders(one, topic, target).anyMatch(this::hasRead))
        .findFirst();
  }

  private static Stream<String> feeders(Manifest manifest, String topic, String target) {
    return readersOf(manifest, topic).keySet().stream()
        .filter(reader -> targetsOf(manifest, reader).contains(target));
  }

  private Stream<String> rearrangedTopics() {
    return after.inputs().keySet().stream()
        .filter(topic -> readersOf(before, topic).size() > 1)
        .filter(topic -> !readersOf(before, topic).equals(readersOf(after, topic)));
  }

  /** Where all stand at one offset, it does not matter which is which. */
  private void requireLevel(String topic) {
    for (var partition : partitionsOf(topic).toList()) {
      var offsets =
          progress.lanes(topic, partition.index(), partition.index()).stream()
              .map(lane -> offsetOf(lane, partition))
              .distinct()
              .toList();
      if (offsets.size() > 1) {
        throw Edit.refused(
            plan,
            "the readers of topic '%s' have changed while they stand at the offsets %s of partition %d, so one could skip or repeat records"
                .formatted(topic, offsets, partition.index()),
            "Run the earlier version until it has caught up, or reset the pipeline.");
      }
    }
  }

  /** A new table is read from the start, so it must not be an old reader in another place. */
  private void requireNotFed(String topic, String target) {
    readersOf(before, topic)
        .forEach(
            (reader, targets) -> {
              boolean isStreamStill =
                  !Names.isTable(reader) && targetsOf(after, reader).contains(target);
              if (targets.contains(target) && !isStreamStill && hasRead(reader)) {
                throw Edit.refused(
                    plan,
                    "a new table would read topic '%s' from its start into %s, which has had those records"
                        .formatted(topic, target),
                    "Leave the earlier readers as they were and declare the new table after them, with stores and output of its own, or reset the pipeline.");
              }
            });
  }

  private List<String> lastingTargets(Manifest manifest, String repartition) {
    return targetsOf(manifest, repartition).stream()
        .filter(target -> feeds(before, target) && feeds(after, target))
        .toList();
  }

  private Stream<PartitionId> partitionsOf(String topic) {
    return node.catalog().state().topic(topic).stream()
        .flatMap(found -> found.partitionIds().stream());
  }

  private static long offsetOf(Checkpoint.Lane lane, PartitionId partition) {
    return lane.topicId().equals(partition.topicId()) ? Math.max(0, lane.offset()) : 0;
  }

  private static boolean feeds(Manifest manifest, String target) {
    return manifest.inputs().values().stream()
        .flatMap(input -> input.readers().values().stream())
        .anyMatch(targets -> targets.contains(target));
  }

  private static List<String> targetsOf(Manifest manifest, String reader) {
    return readersOf(manifest, Names.topicOf(reader)).getOrDefault(reader, List.of());
  }

  private static Map<String, List<String>> readersOf(Manifest manifest, String topic) {
    var input = manifest.inputs().get(topic);
    return input == null ? Map.of() : input.readers();
  }
}
