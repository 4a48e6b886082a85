package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import java.util.List;
import java.util.UUID;

/** A change to partitions' replicas. One that has been overtaken does nothing. */
sealed interface ReplicaChange extends Change {
  @Override
  default boolean needsNoSpace() {
    return true;
  }

  record AlterInSync(NodeSession by, List<InSyncChange> changes) implements ReplicaChange {
    @Override
    public CatalogState applyTo(CatalogState state) {
      var revision = new Revision(state);
      for (var change : state.isCurrent(by) ? changes : List.<InSyncChange>of()) {
        var next = change.inSync().stream().map(NodeSession::nodeId).toList();
        revision.revise(
            change.topicId(),
            change.index(),
            partition -> {
              var before = partition.before();
              if (before.leader() != by.nodeId()
                  || before.leaderEpoch() != change.leaderEpoch()
                  || before.partitionEpoch() != change.partitionEpoch()) {
                return;
              }
              if (next.isEmpty()) {
                partition.awaitForce(false);
              } else if (next.contains(before.leader())
                  && change.inSync().stream().allMatch(member -> admits(state, before, member))) {
                partition.setInSync(next);
              }
            });
      }
      return revision.done();
    }

    private static boolean admits(CatalogState state, PartitionInfo partition, NodeSession member) {
      return partition.inSync().contains(member.nodeId())
          || (partition.replicas().contains(member.nodeId())
              && state.isCurrent(member)
              && state.node(member.nodeId()).orElseThrow().up());
    }
  }

  record ReportLost(int node, UUID topicId, int index) implements ReplicaChange {
    @Override
    public CatalogState applyTo(CatalogState state) {
      return new Revision(state)
          .revise(
              topicId,
              index,
              partition -> {
                partition.fence();
                if (!partition.before().isHeldOnlyBy(node)) {
                  partition.lost(node);
                }
              })
          .done();
    }
  }

  record ReportLog(NodeSession by, UUID topicId, int index, int leaderEpoch, LogSummary log)
      implements ReplicaChange {
    @Override
    public CatalogState applyTo(CatalogState state) {
      return new Revision(state)
          .revise(
              topicId,
              index,
              partition -> {
                if (state.isCurrent(by) && partition.before().leaderEpoch() == leaderEpoch) {
                  partition.report(log);
                }
              })
          .done();
    }
  }

  record RaiseEpoch(int node, UUID topicId, int index, int fromEpoch) implements ReplicaChange {
    @Override
    public CatalogState applyTo(CatalogState state) {
      var topic = topicIn(state);
      var before = topic.partitions().get(index);
      boolean mayHaveLost =
          (!topic.settings().diskDurability() || before.awaitsForce())
              && before.replicas().size() > 1;
      return new Revision(state)
          .revise(
              topicId,
              index,
              partition -> {
                if (mayHaveLost) {
                  partition.fence();
                  partition.reopened(node, false);
                } else if (before.leader() == node && before.leaderEpoch() <= fromEpoch) {
                  partition.lead(node);
                }
              })
          .done();
    }

    int epochIn(CatalogState state) {
      return topicIn(state).partitions().get(index).leaderEpoch();
    }

    private TopicInfo topicIn(CatalogState state) {
      var topic = state.topic(topicId).orElse(null);
      if (topic == null || index < 0 || index >= topic.partitions().size()) {
        throw new Fault(
            Fault.Kind.NOT_FOUND,
            "Partition %s of the topic with id %s does not exist. Its topic may have been deleted."
                .formatted(index, topicId));
      }
      return topic;
    }
  }

  /** The replicas that a partition should have. The first takes the lead if it is in sync. */
  record Move(UUID topicId, int index, int partitionEpoch, List<Integer> target) {}

  record Reassign(List<Move> moves) implements ReplicaChange {
    @Override
    public CatalogState applyTo(CatalogState state) {
      var revision = new Revision(state);
      for (var move : moves) {
        revision.revise(move.topicId(), move.index(), partition -> begin(state, move, partition));
      }
      return revision.done();
    }

    private static void begin(CatalogState state, Move move, Succession partition) {
      var before = partition.before();
      if (before.partitionEpoch() != move.partitionEpoch()
          || !state.nodesById().keySet().containsAll(move.target())) {
        return;
      }
      partition.aimAt(move.target());
      int preferred = move.target().get(0);
      if (before.leader() != preferred
          && before.inSync().contains(preferred)
          && state.node(preferred).orElseThrow().up()) {
        partition.lead(preferred);
      }
    }
  }
}
