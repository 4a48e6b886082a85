package dev.suvanto.engine.admin;

import dev.suvanto.TopicPartition;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.GroupStatus;
import dev.suvanto.actors.group.GroupStatus.Owner;
import dev.suvanto.actors.group.GroupStatus.Progress;
import dev.suvanto.actors.group.PartitionActivity;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.transaction.TransactionStatus;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.admin.GroupDescription.State;
import dev.suvanto.admin.NodeDescription;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.admin.TopicSummary;
import dev.suvanto.admin.TransactionDescription;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** What the actors know, in the API's terms. */
final class Descriptions {
  private record Doing(State state, String words) {}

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
            status.snapshotEndOffset());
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

  static GroupDescription group(GroupStatus group) {
    return new GroupDescription(
        group.name(),
        group.members().stream()
            .map(
                m ->
                    new GroupDescription.Member(
                        m.id(), m.name(), m.topics(), m.partitions().size()))
            .toList(),
        group.partitions().stream().map(Descriptions::progress).toList(),
        group.evictions().stream()
            .map(
                e ->
                    new GroupDescription.Eviction(
                        e.memberId(), e.memberName(), Instant.ofEpochMilli(e.atMs()), e.why()))
            .toList());
  }

  private static GroupDescription.Partition progress(Progress row) {
    var doing =
        row.owner()
            .map(Descriptions::doing)
            .orElseGet(
                () ->
                    new Doing(
                        State.NO_MEMBER,
                        row.stagedBy().map(Descriptions::awaiting).orElse("no member holds it")));
    return new GroupDescription.Partition(
        row.topic(),
        row.partition().index(),
        row.owner().map(Owner::memberId),
        row.committed().stream().mapToLong(LogPosition::offset).findAny(),
        row.endOffset(),
        row.lag(),
        Optional.empty(),
        doing.state(),
        doing.state() == State.STOPPED,
        OptionalLong.empty(),
        Optional.empty(),
        doing.words());
  }

  private static String awaiting(String transactionalId) {
    return "waiting for the open transaction of '"
        + transactionalId
        + "', which may move its position";
  }

  private static Doing doing(Owner owner) {
    var then = owner.revoking() ? ", before it hands the partition over" : "";
    var activity = owner.activity();
    if (activity instanceof PartitionActivity.Handling handling) {
      var since = Instant.ofEpochMilli(handling.sinceMs());
      return new Doing(
          State.HANDLING, "handling offset " + handling.offset() + " since " + since + then);
    }
    if (activity instanceof PartitionActivity.Stopped stopped) {
      return new Doing(
          State.STOPPED, "stopped at offset " + stopped.offset() + ": " + stopped.why());
    }
    return activity instanceof PartitionActivity.Paused
        ? new Doing(State.PAUSED, "paused by its member" + then)
        : new Doing(
            State.CAUGHT_UP, owner.revoking() ? "being handed over" : "waiting for records");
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
