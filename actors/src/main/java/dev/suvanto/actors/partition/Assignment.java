package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.PartitionInfo;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.network.NodeAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What the catalog says of one of this node's replicas.
 *
 * @param peers the addresses of the other replicas, where they have one
 */
record Assignment(
    NodeSession self, TopicSettings settings, PartitionInfo info, Map<Integer, NodeAddress> peers) {

  /** Empty unless the partition exists and this node is among its replicas. */
  static Optional<Assignment> of(CatalogState state, PartitionId id, NodeSession self) {
    var info = state.partition(id).orElse(null);
    if (info == null || !info.replicas().contains(self.nodeId())) {
      return Optional.empty();
    }
    var peers = new TreeMap<Integer, NodeAddress>();
    for (int node : info.replicas()) {
      if (node != self.nodeId()) {
        state.node(node).flatMap(NodeInfo::address).ifPresent(address -> peers.put(node, address));
      }
    }
    var settings = settingsOf(state.topic(id.topicId()).orElseThrow());
    return Optional.of(new Assignment(self, settings, info, peers));
  }

  /**
   * Once partitions have been added, a key's tombstone may lie in another partition than its old
   * value. Purging it would bring that value back, so such a topic keeps its tombstones.
   */
  private static TopicSettings settingsOf(TopicInfo topic) {
    if (!topic.keysMoved()) {
      return topic.settings();
    }
    var keeping = new HashMap<>(topic.settings().overrides());
    keeping.put("delete.retention.ms", Long.toString(Long.MAX_VALUE));
    return TopicSettings.of(keeping);
  }

  boolean leads() {
    return info.leader() == self.nodeId();
  }

  boolean follows() {
    return info.hasLeader() && !leads();
  }

  boolean isInSync() {
    return info.inSync().contains(self.nodeId());
  }

  /** Whether an election may rest on this log, so that none of it may be given up. */
  boolean isReliedOn() {
    return isInSync()
        || info.electable().contains(self.nodeId())
        || info.uncertain().contains(self.nodeId());
  }

  boolean isOnlyCopy() {
    return info.replicas().size() == 1 || info.isHeldOnlyBy(self.nodeId());
  }

  static Fault notLeader(PartitionId id) {
    return new Fault(
        Kind.NOT_LEADER, "This node does not lead partition " + id + ". Nothing was changed.");
  }
}
