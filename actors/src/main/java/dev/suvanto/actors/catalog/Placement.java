package dev.suvanto.actors.catalog;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses nodes for the new partitions of one topic. In order, it wants a node that is up, in a
 * rack that the partition does not use yet, with the least of this topic, and with the least of all
 * topics. Ties are scattered, so that the partitions of a failed node fall to many others.
 */
final class Placement {
  private static final class Candidate {
    final NodeInfo node;
    int topicReplicas;
    int topicLeaders;
    int replicas;
    int leaders;
    int inSameRack;
    long lot;

    Candidate(NodeInfo node, NodeLoad load) {
      this.node = node;
      replicas = load.staying();
      leaders = load.preferred();
    }
  }

  private static final Comparator<Candidate> AS_REPLICA =
      Comparator.<Candidate>comparingInt(candidate -> candidate.node.up() ? 0 : 1)
          .thenComparingInt(candidate -> candidate.inSameRack)
          .thenComparingInt(candidate -> candidate.topicReplicas)
          .thenComparingInt(candidate -> candidate.replicas)
          .thenComparingLong(candidate -> candidate.lot);

  private static final Comparator<Candidate> AS_LEADER =
      Comparator.<Candidate>comparingInt(candidate -> candidate.node.up() ? 0 : 1)
          .thenComparingInt(candidate -> candidate.topicLeaders)
          .thenComparingInt(candidate -> candidate.leaders)
          .thenComparingLong(candidate -> candidate.lot);

  private final Map<Integer, Candidate> candidates = new LinkedHashMap<>();
  private long draw;

  Placement(CatalogState state, TopicInfo topic) {
    draw = state.version();
    for (var node : state.storageNodes()) {
      candidates.put(node.id(), new Candidate(node, state.load(node.id())));
    }
    for (var partition : topic.partitions()) {
      for (int node : partition.staying()) {
        var candidate = candidates.get(node);
        if (candidate != null) {
          candidate.topicReplicas++;
          candidate.topicLeaders += partition.preferred() == node ? 1 : 0;
        }
      }
    }
  }

  /** The replicas of one more partition, the preferred leader first. */
  List<Integer> next(int copies) {
    var free = new ArrayList<>(candidates.values());
    for (var candidate : free) {
      // Every node applies this, so it may use no chance but its own arithmetic.
      draw = draw * 6364136223846793005L + 1442695040888963407L;
      candidate.lot = draw;
      candidate.inSameRack = 0;
    }
    var chosen = new ArrayList<Candidate>();
    while (chosen.size() < copies) {
      var best = Collections.min(free, AS_REPLICA);
      free.remove(best);
      best.topicReplicas++;
      best.replicas++;
      chosen.add(best);
      free.forEach(other -> other.inSameRack += other.node.rack().equals(best.node.rack()) ? 1 : 0);
    }
    var leader = Collections.min(chosen, AS_LEADER);
    leader.topicLeaders++;
    leader.leaders++;
    Collections.swap(chosen, 0, chosen.indexOf(leader));
    return chosen.stream().map(candidate -> candidate.node.id()).toList();
  }
}
