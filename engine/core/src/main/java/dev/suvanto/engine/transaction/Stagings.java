package dev.suvanto.engine.transaction;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.Position;
import dev.suvanto.TopicPartition;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.Claim;
import dev.suvanto.actors.group.Transactor;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.transaction.ProducerEpoch;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** The positions that one transaction is to commit. Thread-safe. */
final class Stagings {
  private final Map<Claim, Map<PartitionId, LogPosition>> claimed = new LinkedHashMap<>();

  /** By group. Their topics are looked up at the commit, when the catalog is sure to be there. */
  private final Map<String, Map<TopicPartition, Long>> unclaimed = new LinkedHashMap<>();

  synchronized void add(Staging staging) {
    claimed
        .computeIfAbsent(staging.claim(), claim -> new LinkedHashMap<>())
        .putAll(staging.positions());
  }

  synchronized void add(String group, Position handled) {
    unclaimed
        .computeIfAbsent(group, name -> new LinkedHashMap<>())
        .put(new TopicPartition(handled.topic(), handled.partition()), handled.offset() + 1);
  }

  synchronized Set<String> groups() {
    var groups = new LinkedHashSet<>(unclaimed.keySet());
    claimed.keySet().forEach(claim -> groups.add(claim.group()));
    return groups;
  }

  /** Sets them aside in their groups, one call after another. Nothing may be added any more. */
  synchronized CompletionStage<Void> stage(Node node, String id, ProducerEpoch stamp) {
    unclaimed.forEach(
        (group, offsets) -> add(new Staging(Claim.none(group), resolve(node, group, offsets))));
    var transactor = new Transactor(id, stamp.producerId(), stamp.epoch());
    CompletionStage<Void> staged = completedFuture(null);
    for (var each : claimed.entrySet()) {
      staged =
          staged.thenCompose(
              before -> node.groups().stage(each.getKey(), transactor, each.getValue()));
    }
    return staged;
  }

  private static Map<PartitionId, LogPosition> resolve(
      Node node, String group, Map<TopicPartition, Long> offsets) {
    var positions = new LinkedHashMap<PartitionId, LogPosition>();
    offsets.forEach(
        (name, offset) -> {
          var topic = node.catalog().state().existingTopic(name.topic());
          if (name.partition() < 0 || name.partition() >= topic.partitions().size() || offset < 1) {
            throw new Fault(
                Fault.Kind.INVALID,
                "Group '%s' cannot move past offset %d of %s, since there is no such place."
                    .formatted(group, offset - 1, name));
          }
          positions.put(topic.partition(name.partition()), LogPosition.at(offset));
        });
    return positions;
  }
}
