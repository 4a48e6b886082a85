package dev.suvanto.actors.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What partition leaders would ask of the catalog, if copying took no time. */
final class Replicas {
  private Replicas() {}

  static List<InSyncChange> catchingUp(CatalogState state, int leader) {
    var changes = new ArrayList<InSyncChange>();
    for (var topic : state.topics()) {
      for (int index = 0; index < topic.partitions().size(); index++) {
        if (topic.partitions().get(index).leader() == leader) {
          catchingUp(state, topic, index).ifPresent(changes::add);
        }
      }
    }
    return changes;
  }

  static Optional<InSyncChange> catchingUp(CatalogState state, TopicInfo topic, int index) {
    var partition = topic.partitions().get(index);
    if (!partition.hasLeader() || partition.inSync().size() == partition.replicas().size()) {
      return Optional.empty();
    }
    var inSync =
        partition.replicas().stream()
            .map(id -> state.node(id).orElseThrow())
            .filter(node -> node.up() || partition.inSync().contains(node.id()))
            .map(NodeInfo::session)
            .toList();
    return inSync.size() == partition.inSync().size()
        ? Optional.empty()
        : Optional.of(
            new InSyncChange(
                topic.id(), index, partition.leaderEpoch(), partition.partitionEpoch(), inSync));
  }
}
