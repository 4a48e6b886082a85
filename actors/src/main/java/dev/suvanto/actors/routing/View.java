package dev.suvanto.actors.routing;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.PartitionInfo;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.partition.LogPosition;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The cluster as this node last heard of it, and so where a request must go. */
record View(CatalogState state, int self) {
  private @Nullable PartitionInfo info(PartitionId partition) {
    return state.partition(partition).orElse(null);
  }

  /** The node to ask. What does not exist is this node's to refuse. */
  int nodeFor(PartitionId partition, OptionalInt named) {
    if (named.isPresent()) {
      return named.getAsInt();
    }
    var info = info(partition);
    return info == null ? self : info.leader();
  }

  /** Empty for this node, and for "no leader". */
  Optional<NodeAddress> addressOf(int node) {
    return node == self ? Optional.empty() : state.node(node).flatMap(NodeInfo::address);
  }

  int epochOf(PartitionId partition) {
    var info = info(partition);
    return info == null ? LogPosition.NO_EPOCH : info.leaderEpoch();
  }

  boolean isReplicated(PartitionId partition) {
    var info = info(partition);
    return info != null && info.replicas().size() > 1;
  }
}
