package dev.suvanto.actors.catalog;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What each node carries, in all and of one topic, as the {@link Balancer} plans a round. */
final class Tally {
  /** One node's counts. Replicas that are leaving it do not count; those that are coming do. */
  static final class Count {
    final NodeInfo info;
    final boolean steady;
    private final Rack rack;
    private int replicas;
    private int leaders;
    private int topicReplicas;
    private int topicLeaders;
    private int receiving;
    private int sending;

    private Count(NodeInfo info, boolean steady, Rack rack, NodeLoad load) {
      this.info = info;
      this.steady = steady && info.keepsReplicas();
      this.rack = rack;
      replicas = load.staying();
      leaders = load.preferred();
    }
  }

  private static final class Rack {
    final List<Count> steady = new ArrayList<>();
    @Nullable Count lightest;
    int mostOfTopic;
    int leastToGive;
  }

  private static final Comparator<Count> BY_REPLICAS =
      Comparator.<Count>comparingInt(node -> node.topicReplicas)
          .thenComparingInt(node -> node.replicas);

  private static final Comparator<Count> BY_LEADERS =
      Comparator.<Count>comparingInt(node -> node.topicLeaders)
          .thenComparingInt(node -> node.leaders);

  private final Map<Integer, Count> nodes = new LinkedHashMap<>();
  private final List<Count> storage = new ArrayList<>();
  private final Map<String, Rack> racks = new TreeMap<>();
  private final List<Count> steady = new ArrayList<>();
  private final List<Rack> openRacks;
  private final int partitions;
  private final int mean;
  private final int movesPerNode;
  private @Nullable UUID topicId;
  private int mostToTake;

  Tally(CatalogState state, Set<Integer> steadyIds, int movesPerNode) {
    partitions = state.partitionCount();
    this.movesPerNode = movesPerNode;
    for (var info : state.nodes()) {
      var rack = racks.computeIfAbsent(info.rack(), name -> new Rack());
      var node = new Count(info, steadyIds.contains(info.id()), rack, state.load(info.id()));
      nodes.put(info.id(), node);
      if (info.keepsReplicas()) {
        storage.add(node);
      }
      if (node.steady) {
        steady.add(node);
        rack.steady.add(node);
      }
    }
    mean = replicasOn(steady) / Math.max(1, steady.size());
    openRacks = racks.values().stream().filter(rack -> !rack.steady.isEmpty()).toList();
    state.topics().forEach(topic -> topic.partitions().forEach(this::countCopying));
  }

  Count of(int node) {
    return Objects.requireNonNull(nodes.get(node));
  }

  int storageNodes() {
    return storage.size();
  }

  /** Makes this the topic that is counted. */
  void turnTo(TopicInfo topic) {
    if (topic.id().equals(topicId)) {
      return;
    }
    topicId = topic.id();
    for (var node : nodes.values()) {
      node.topicReplicas = 0;
      node.topicLeaders = 0;
    }
    for (var partition : topic.partitions()) {
      of(partition.preferred()).topicLeaders++;
      partition.staying().forEach(node -> of(node).topicReplicas++);
    }
  }

  /** Counts a move in, unless it would have a node copy too much at once. */
  boolean admit(PartitionInfo partition, List<Integer> target) {
    var leader = of(partition.leader());
    var added =
        target.stream()
            .filter(node -> !partition.replicas().contains(node))
            .map(this::of)
            .filter(node -> node.info.up())
            .toList();
    if (added.stream()
        .anyMatch(node -> node.receiving >= movesPerNode || leader.sending >= movesPerNode)) {
      return false;
    }
    added.forEach(node -> node.receiving++);
    leader.sending += added.isEmpty() ? 0 : 1;
    count(partition.staying(), -1);
    count(target, 1);
    return true;
  }

  boolean isCatchingUp(PartitionInfo partition) {
    return partition.staying().stream().anyMatch(node -> lags(partition, node));
  }

  /** Whether some rack with a node to spare holds at least two fewer of these than this one's. */
  boolean hasBetterRack(List<Integer> replicas, int node) {
    int crowd = inRack(replicas, of(node).rack);
    if (crowd < 2) {
      return false;
    }
    for (var rack : openRacks) {
      if (inRack(replicas, rack) <= crowd - 2
          && rack.steady.stream().anyMatch(spare -> !replicas.contains(spare.info.id()))) {
        return true;
      }
    }
    return false;
  }

  /** The replica to do without. */
  Integer leastNeeded(List<Integer> replicas, PartitionInfo partition) {
    return Collections.max(
        replicas,
        Comparator.<Integer>comparingInt(node -> inRack(replicas, of(node).rack))
            .thenComparing(node -> !partition.inSync().contains(node))
            .thenComparing(this::of, BY_REPLICAS));
  }

  /** The storage node to add to these replicas. There must be one left. */
  int bestFor(List<Integer> replicas, PartitionInfo partition) {
    var best =
        Comparator.<Count, Boolean>comparing(node -> !node.info.up())
            .thenComparingInt(node -> inRack(replicas, node.rack))
            .thenComparing(node -> !partition.replicas().contains(node.info.id()))
            .thenComparing(BY_REPLICAS);
    return storage.stream()
        .filter(node -> !replicas.contains(node.info.id()))
        .min(best)
        .orElseThrow()
        .info
        .id();
  }

  /** Whether some node has clearly less than the mean. */
  boolean hasShortNode() {
    return steady.stream().anyMatch(node -> node.replicas < mean - 1);
  }

  /**
   * Finds each rack's extremes for {@link #evener}, and says whether any move could help.
   *
   * @param filling whether replicas may go only from nodes above their share to nodes below the
   *     mean
   */
  boolean isUneven(boolean filling) {
    if (steady.isEmpty()
        || !evens(Collections.max(steady, BY_REPLICAS), Collections.min(steady, BY_REPLICAS))) {
      return false;
    }
    mostToTake = filling ? mean - 1 : Integer.MAX_VALUE;
    for (var rack : openRacks) {
      var most = Collections.max(rack.steady, BY_REPLICAS);
      int total = replicasOn(rack.steady);
      rack.lightest = Collections.min(rack.steady, BY_REPLICAS);
      rack.mostOfTopic = most.topicReplicas;
      rack.leastToGive = Math.min(most.replicas, total / rack.steady.size() + 1);
      if (filling) {
        // A large rack's share is below the mean, as it takes one replica of a partition at most.
        int share = Math.min(mean, Math.max(total, partitions) / rack.steady.size());
        rack.leastToGive = Math.max(rack.leastToGive, share + 1);
      }
    }
    return true;
  }

  private static int replicasOn(List<Count> nodes) {
    int total = 0;
    for (var node : nodes) {
      total += node.replicas;
    }
    return total;
  }

  /** These replicas with one on a lighter node, in no fewer racks, or null if there is no such. */
  @Nullable List<Integer> evener(List<Integer> replicas) {
    Count from = null;
    Count to = null;
    for (int id : replicas) {
      var giver = of(id);
      if (!giver.steady
          || giver.topicReplicas < giver.rack.mostOfTopic
          || giver.replicas < giver.rack.leastToGive
          || (from != null && BY_REPLICAS.compare(giver, from) <= 0)) {
        continue;
      }
      var taker = takerFrom(giver, replicas);
      if (taker != null) {
        from = giver;
        to = taker;
      }
    }
    if (from == null || to == null) {
      return null;
    }
    var target = new ArrayList<>(replicas);
    target.set(replicas.indexOf(from.info.id()), to.info.id());
    return target;
  }

  /** Which of these replicas should be the preferred leader. */
  int bestLeader(List<Integer> replicas) {
    var present = of(replicas.get(0));
    var best = present;
    for (int id : replicas) {
      var node = of(id);
      best = node.steady && BY_LEADERS.compare(node, best) < 0 ? node : best;
    }
    return evens(present.topicLeaders - best.topicLeaders, present.leaders - best.leaders)
        ? best.info.id()
        : present.info.id();
  }

  private @Nullable Count takerFrom(Count giver, List<Integer> replicas) {
    Count best = null;
    for (var rack : openRacks) {
      var taker = Objects.requireNonNull(rack.lightest);
      if (evens(giver, taker)
          && (best == null || BY_REPLICAS.compare(taker, best) < 0)
          && !replicas.contains(taker.info.id())
          && taker.replicas <= mostToTake
          && (rack == giver.rack || inRack(replicas, rack) < inRack(replicas, giver.rack))) {
        best = taker;
      }
    }
    return best;
  }

  private static boolean evens(Count giver, Count taker) {
    return evens(giver.topicReplicas - taker.topicReplicas, giver.replicas - taker.replicas);
  }

  private static boolean evens(int leadInTopic, int leadInAll) {
    return leadInTopic >= 2 || (leadInTopic == 1 && leadInAll >= 2);
  }

  private int inRack(List<Integer> replicas, Rack rack) {
    int count = 0;
    for (int node : replicas) {
      count += of(node).rack == rack ? 1 : 0;
    }
    return count;
  }

  private void count(List<Integer> replicas, int sign) {
    for (int id : replicas) {
      of(id).replicas += sign;
      of(id).topicReplicas += sign;
    }
    of(replicas.get(0)).leaders += sign;
    of(replicas.get(0)).topicLeaders += sign;
  }

  private void countCopying(PartitionInfo partition) {
    if (partition.hasLeader()
        && partition.inSync().size() < partition.replicas().size()
        && isCatchingUp(partition)) {
      of(partition.leader()).sending++;
      partition.staying().forEach(node -> of(node).receiving += lags(partition, node) ? 1 : 0);
    }
  }

  private boolean lags(PartitionInfo partition, int node) {
    return of(node).info.up() && !partition.inSync().contains(node);
  }
}
