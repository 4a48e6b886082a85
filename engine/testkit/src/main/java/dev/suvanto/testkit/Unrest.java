package dev.suvanto.testkit;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.NodeInfo;
import java.util.List;
import java.util.Optional;

/** Finds what keeps a cluster from counting as settled. */
final class Unrest {
  private static final int AUTO_REPLICAS = 3;
  private static final int MAX_VOTERS = 5;

  private Unrest() {}

  static Optional<String> in(CatalogState state, List<ClusterNode> nodes) {
    for (var node : nodes) {
      var info =
          node.session()
              .flatMap(
                  own -> state.node(own.nodeId()).filter(known -> known.session().equals(own)));
      if (node.isPaused() || info.filter(NodeInfo::up).isEmpty()) {
        return Optional.of(
            node + " is not up" + node.startFailure().map(why -> ": " + why).orElse(""));
      }
    }
    int storing =
        (int) state.nodes().stream().filter(node -> node.stores() && !node.draining()).count();
    var voters = state.nodes().stream().filter(NodeInfo::voter).toList();
    if (voters.size() != Math.min(MAX_VOTERS, storing - 1 + storing % 2)
        || voters.stream().anyMatch(NodeInfo::draining)) {
      return Optional.of("the votes are not given out: " + state.nodes());
    }
    for (var topic : state.topics()) {
      var stated = topic.settings().overrides().getOrDefault("replicas", "auto");
      int wanted =
          Math.min(storing, stated.equals("auto") ? AUTO_REPLICAS : Integer.parseInt(stated));
      for (var id : topic.partitionIds()) {
        var info = topic.partitions().get(id.index());
        if (!info.hasLeader()
            || info.replicas().size() < wanted
            || !info.inSync().equals(info.replicas())
            || !info.removing().isEmpty()
            || info.replicas().stream()
                .anyMatch(node -> state.node(node).orElseThrow().draining())) {
          return Optional.of(id + " is not whole: " + info);
        }
      }
    }
    return Optional.empty();
  }
}
