package dev.suvanto.actors.catalog;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.pcollections.TreePMap;

/** Gathers changes to nodes and partitions into one step of the catalog. */
final class Revision {
  private final CatalogState state;
  private final Map<UUID, List<PartitionInfo>> revised = new LinkedHashMap<>();
  private TreePMap<Integer, NodeInfo> nodes;

  Revision(CatalogState state) {
    this.state = state;
    nodes = state.nodesById();
  }

  Revision put(NodeInfo node) {
    nodes = nodes.plus(node.id(), node);
    return this;
  }

  Revision forget(int node) {
    nodes = nodes.minus(node);
    return this;
  }

  /** Does nothing if there is no such partition. */
  Revision revise(UUID topicId, int index, Consumer<Succession> change) {
    var topic = state.topic(topicId).orElse(null);
    if (topic != null && index >= 0 && index < topic.partitions().size()) {
      revise(topic, index, change);
    }
    return this;
  }

  Revision reviseAllOn(Integer node, Consumer<Succession> change) {
    for (var topic : state.topics()) {
      var partitions = partitionsOf(topic);
      for (int index = 0; index < partitions.size(); index++) {
        if (partitions.get(index).replicas().contains(node)) {
          revise(topic, index, change);
        }
      }
    }
    return this;
  }

  /** The very same state if nothing has changed. */
  CatalogState done() {
    if (revised.isEmpty() && nodes.equals(state.nodesById())) {
      return state;
    }
    var topics = new ArrayList<TopicInfo>();
    revised.forEach((id, partitions) -> topics.add(state.topic(id).orElseThrow().with(partitions)));
    return state.with(nodes, topics);
  }

  private void revise(TopicInfo topic, int index, Consumer<Succession> change) {
    var before = partitionsOf(topic).get(index);
    var succession = new Succession(before, topic.settings(), forcesSuffice(topic), nodes);
    change.accept(succession);
    var after = succession.settle();
    if (after.partitionEpoch() != before.partitionEpoch()) {
      revised
          .computeIfAbsent(topic.id(), id -> new ArrayList<>(topic.partitions()))
          .set(index, after);
    }
  }

  /** With no {@code memory} topic to write to, every transaction's decision has been forced. */
  private boolean forcesSuffice(TopicInfo topic) {
    return topic.name().equals(PartitionId.TRANSACTIONS)
        ? state.topics().stream()
            .allMatch(each -> each.internal() || each.settings().diskDurability())
        : topic.settings().diskDurability();
  }

  private List<PartitionInfo> partitionsOf(TopicInfo topic) {
    return revised.getOrDefault(topic.id(), topic.partitions());
  }
}
