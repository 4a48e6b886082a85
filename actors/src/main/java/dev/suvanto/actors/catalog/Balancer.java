package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.ReplicaChange.Move;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Plans the next moves of replicas and leaders. Plain rules, which keep nothing between rounds.
 *
 * <p>Repairs come first: too few or too many replicas, one on a draining node, two in one rack.
 * Then each topic is evened out, its replicas before its leaders, with the totals over all topics
 * to break ties. Every such move brings two counts closer together, so the moving ends.
 */
final class Balancer {
  /** The least time between two rounds. */
  static final long ROUND_MS = 100;

  /** A change of leader copies nothing, but costs its clients a retry. */
  private static final int MAX_MOVES_IN_A_ROUND = 500;

  private final Tally tally;
  private final List<Move> moves = new ArrayList<>();

  private Balancer(Tally tally) {
    this.tally = tally;
  }

  /**
   * @param steady the nodes that have been up for long enough to be given work for balance alone
   * @param movesPerNode how many replicas may be catching up on one node, and from one leader
   */
  static List<Move> plan(CatalogState state, Set<Integer> steady, int movesPerNode) {
    var balancer = new Balancer(new Tally(state, steady, movesPerNode));
    var sound = new ArrayList<TopicInfo>();
    for (var topic : state.topics()) {
      if (!balancer.repair(topic)) {
        sound.add(topic);
      }
    }
    for (var topic : sound) {
      balancer.tally.turnTo(topic);
      if (!balancer.spreadReplicas(topic)) {
        balancer.spreadLeaders(topic);
      }
    }
    return balancer.moves;
  }

  /** Says whether the topic has a repair that can be made, now or when a node has room for it. */
  private boolean repair(TopicInfo topic) {
    int wanted = topic.settings().replicasAmong(tally.storageNodes());
    boolean due = false;
    for (int index = 0; index < topic.partitions().size() && hasRoom(); index++) {
      var partition = topic.partitions().get(index);
      if (partition.hasLeader() && !isSound(partition, wanted)) {
        tally.turnTo(topic);
        var target = repaired(partition, wanted);
        if (!target.equals(partition.staying())) {
          due = true;
          begin(topic, index, target);
        }
      }
    }
    return due;
  }

  private boolean isSound(PartitionInfo partition, int wanted) {
    var replicas = partition.replicas();
    if (replicas.size() != wanted || !partition.removing().isEmpty()) {
      return false;
    }
    for (int node : replicas) {
      if (!tally.of(node).info.keepsReplicas() || tally.hasBetterRack(replicas, node)) {
        return false;
      }
    }
    return true;
  }

  private List<Integer> repaired(PartitionInfo partition, int wanted) {
    var staying = partition.staying();
    var target = new ArrayList<>(staying);
    target.removeIf(node -> !tally.of(node).info.keepsReplicas());
    // A move to a node that has since failed is made to another, or back to where it began.
    if (!partition.removing().isEmpty()) {
      target.removeIf(node -> !tally.of(node).info.up() && !partition.inSync().contains(node));
    }
    while (target.size() > wanted) {
      target.remove(tally.leastNeeded(target, partition));
    }
    if (target.size() == wanted && partition.removing().isEmpty()) {
      var crowded = tally.leastNeeded(target, partition);
      if (tally.hasBetterRack(target, crowded)) {
        target.remove(crowded);
      }
    }
    while (target.size() < wanted) {
      target.add(tally.bestFor(target, partition));
    }
    return Set.copyOf(target).equals(Set.copyOf(staying)) ? staying : target;
  }

  /** Says whether any replica is on its way, or should be. */
  private boolean spreadReplicas(TopicInfo topic) {
    boolean due = false;
    boolean uneven = tally.isUneven();
    for (int index = 0; index < topic.partitions().size() && hasRoom(); index++) {
      var partition = topic.partitions().get(index);
      due |= !partition.removing().isEmpty() && tally.isCatchingUp(partition);
      if (uneven && isCalm(partition)) {
        var target = tally.evener(partition.replicas());
        if (target != null) {
          due = true;
          begin(topic, index, target);
          uneven = tally.isUneven();
        }
      }
    }
    return due;
  }

  private void spreadLeaders(TopicInfo topic) {
    for (int index = 0; index < topic.partitions().size() && hasRoom(); index++) {
      var partition = topic.partitions().get(index);
      if (!partition.hasLeader() || !partition.removing().isEmpty()) {
        continue;
      }
      int best = isCalm(partition) ? tally.bestLeader(partition.replicas()) : partition.preferred();
      if ((best != partition.preferred() || best != partition.leader())
          && tally.of(best).steady
          && partition.inSync().contains(best)) {
        var target = new ArrayList<>(partition.replicas());
        Collections.swap(target, 0, target.indexOf(best));
        begin(topic, index, target);
      }
    }
  }

  private static boolean isCalm(PartitionInfo partition) {
    return partition.removing().isEmpty()
        && partition.inSync().size() == partition.replicas().size();
  }

  private boolean hasRoom() {
    return moves.size() < MAX_MOVES_IN_A_ROUND;
  }

  private void begin(TopicInfo topic, int index, List<Integer> target) {
    var partition = topic.partitions().get(index);
    if (tally.admit(partition, target)) {
      moves.add(new Move(topic.id(), index, partition.partitionEpoch(), target));
    }
  }
}
