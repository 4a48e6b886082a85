package dev.suvanto.testkit;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.PartitionInfo;
import dev.suvanto.actors.catalog.TopicInfo;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows the catalog on every node: counts what happens, and notes if two nodes disagree. */
final class CatalogWatch {
  private final Map<ClusterEvent, Long> counts = new EnumMap<>(ClusterEvent.class);
  private final Map<Long, CatalogState> versions = new HashMap<>();
  private final Map<PartitionId, Integer> lastLeaders = new HashMap<>();
  private CatalogState latest = CatalogState.EMPTY;
  private @Nullable String disagreement;

  /** The newest state that any node has shown. */
  CatalogState latest() {
    return latest;
  }

  Optional<String> disagreement() {
    return Optional.ofNullable(disagreement);
  }

  Map<ClusterEvent, Long> counts() {
    return new EnumMap<>(counts);
  }

  void count(ClusterEvent event) {
    counts.merge(event, 1L, Long::sum);
  }

  void saw(CatalogState state) {
    var twin = versions.putIfAbsent(state.version(), state);
    if (twin != null && disagreement == null && !contentOf(twin).equals(contentOf(state))) {
      disagreement =
          "Two nodes hold different catalogs at version %d:\n%s\n%s"
              .formatted(state.version(), contentOf(twin), contentOf(state));
    }
    if (state.version() > latest.version()) {
      var before = latest;
      latest = state;
      state.nodes().forEach(node -> before.node(node.id()).ifPresent(old -> compare(old, node)));
      for (var topicId : state.changedSince(before)) {
        for (var id : state.topic(topicId).map(TopicInfo::partitionIds).orElse(List.of())) {
          var info = state.partition(id).orElseThrow();
          compare(id, before.partition(id).orElse(info), info);
        }
      }
    }
  }

  private void compare(NodeInfo before, NodeInfo after) {
    countIf(
        before.up() && after.state() == NodeInfo.State.UNREACHABLE, ClusterEvent.NODE_UNREACHABLE);
    countIf(before.voter() != after.voter(), ClusterEvent.VOTE_MOVED);
    countIf(!before.draining() && after.draining(), ClusterEvent.NODE_DRAINING);
  }

  private void compare(PartitionId id, PartitionInfo before, PartitionInfo after) {
    if (after.hasLeader()) {
      var last = lastLeaders.put(id, after.leader());
      countIf(last != null && last != after.leader(), ClusterEvent.LEADER_CHANGED);
    }
    countIf(before.hasLeader() && !after.hasLeader(), ClusterEvent.LEADERLESS);
    countIf(!before.comparingLogs() && after.comparingLogs(), ClusterEvent.LOGS_COMPARED);
    countIf(!before.inSync().containsAll(after.inSync()), ClusterEvent.CAUGHT_UP);
    countIf(!before.replicas().containsAll(after.replicas()), ClusterEvent.REPLICA_ADDED);
    countIf(!after.replicas().containsAll(before.replicas()), ClusterEvent.REPLICA_REMOVED);
    for (int node : before.inSync()) {
      boolean stays = after.replicas().contains(node) && latest.node(node).orElseThrow().up();
      countIf(stays && !after.inSync().contains(node), ClusterEvent.FELL_BEHIND);
    }
  }

  private void countIf(boolean happened, ClusterEvent event) {
    if (happened) {
      count(event);
    }
  }

  private static List<List<?>> contentOf(CatalogState state) {
    return List.of(
        List.copyOf(state.nodes()), state.topics().stream().map(TopicInfo::partitions).toList());
  }
}
