package dev.suvanto.engine.admin;

import dev.suvanto.TopicPartition;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.transaction.TransactionStatus;
import dev.suvanto.admin.NodeDescription;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.admin.TopicSummary;
import dev.suvanto.admin.TransactionDescription;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What the actors know, in the API's terms. */
final class Descriptions {
  private Descriptions() {}

  static TopicSummary summary(TopicInfo topic) {
    return new TopicSummary(
        topic.name(),
        topic.id(),
        topic.partitions().size(),
        topic.settings().effective(),
        topic.settings().overrides());
  }

  static TopicDescription.Partition partition(TopicInfo topic, int index, PartitionStatus status) {
    var log =
        new TopicDescription.Log(
            status.startOffset(),
            status.stableOffset(),
            status.highWatermark(),
            status.sizeBytes(),
            status.snapshotEndOffset(),
            status.coldBytes(),
            status.coldMissing());
    return partition(topic, index, Optional.of(log), Optional.empty());
  }

  static TopicDescription.Partition partition(TopicInfo topic, int index, Fault fault) {
    return partition(
        topic, index, Optional.empty(), Optional.of(String.valueOf(fault.getMessage())));
  }

  private static TopicDescription.Partition partition(
      TopicInfo topic, int index, Optional<TopicDescription.Log> log, Optional<String> error) {
    var info = topic.partitions().get(index);
    return new TopicDescription.Partition(
        index, info.leader(), info.leaderEpoch(), info.replicas(), info.inSync(), log, error);
  }

  static TransactionDescription transaction(TransactionStatus status) {
    return new TransactionDescription(
        status.id(),
        TransactionDescription.State.valueOf(status.state().name()),
        status.producer().producerId(),
        Instant.ofEpochMilli(status.startedMs()),
        Duration.ofMillis(status.timeoutMs()),
        status.participants().partitions().stream()
            .map(partition -> new TopicPartition(partition.topic(), partition.index()))
            .toList(),
        List.copyOf(status.participants().groups()));
  }

  static List<NodeDescription> nodes(CatalogState state) {
    return state.nodes().stream()
        .map(
            node ->
                new NodeDescription(
                    node.id(),
                    node.address().map(NodeAddress::toString),
                    Optional.of(node.rack()).filter(rack -> !rack.isEmpty()),
                    NodeDescription.State.valueOf(node.state().name()),
                    node.stores(),
                    node.draining(),
                    node.voter(),
                    state.load(node.id()).replicas(),
                    state.load(node.id()).leaders()))
        .toList();
  }
}
