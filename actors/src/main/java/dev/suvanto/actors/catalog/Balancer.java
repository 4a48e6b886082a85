package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.ReplicaChange.Move;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Plans the next moves of replicas and leaders. Plain rules, which keep nothing between rounds.
 *
 * <p>Repairs come first: too few or too many replicas, one on a draining node, two in one rack.
 * Next, nodes that are far short are filled. Then each topic is evened out, its replicas before its
 * leaders, with the totals over all topics to break ties. Every such move brings two counts closer
 * together, so the moving ends.
 */
final class Balancer {
  /** The least time between two rounds. */
  static final long ROUND_MS = 100;

  /** A change of leader copies nothing, but costs its clients a retry. */
  private static final int MAX_MOVES_IN_A_ROUND = 500;

  private final Tally tally;
  private final Map<PartitionId, Move> moves = new LinkedHashMap<>();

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
    boolean unsettled = balancer.fill(sound) || sound.size() < state.topics().size();
    for (var topic : state.topics()) {
      balancer.tally.turnTo(topic);
      boolean atRest = !unsettled && !balancer.spreadReplicas(topic, false);
      balancer.chooseLeaders(topic, atRest && !balancer.isArriving(topic));
    }
    return List.copyOf(balancer.moves.values());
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

  /**
   * Fills the nodes that are far short, and says whether there is any of that to do. Finer moves
   * wait for it, as it would undo them.
   */
  private boolean fill(List<TopicInfo> topics) {
    boolean due = false;
    for (var topic : tally.hasShortNode() ? topics : List.<TopicInfo>of()) {
      tally.turnTo(topic);
      due |= spreadReplicas(topic, true);
    }
    return due;
  }

  private boolean isArriving(TopicInfo topic) {
    return topic.partitions().stream()
        .anyMatch(partition -> !partition.removing().isEmpty() && tally.isCatchingUp(partition));
  }

  /** Says whether any replica should move, now or when a node has room for it. */
  private boolean spreadReplicas(TopicInfo topic, boolean filling) {
    boolean due = false;
    boolean uneven = tally.isUneven(filling);
    for (int index = 0; uneven && index < topic.partitions().size() && hasRoom(); index++) {
      var partition = topic.partitions().get(index);
      if (isCalm(partition)) {
        var target = tally.evener(partition.replicas());
        if (target != null) {
          due = true;
          begin(topic, index, target);
          uneven = tally.isUneven(filling);
        }
      }
    }
    return due;
  }

  /** Returns the lead to preferred leaders, and chooses others only if the topic is at rest. */
  private void chooseLeaders(TopicInfo topic, boolean atRest) {
    for (int index = 0; index < topic.partitions().size() && hasRoom(); index++) {
      var partition = topic.partitions().get(index);
      if (!partition.hasLeader() || !partition.removing().isEmpty()) {
        continue;
      }
      int best =
          atRest && isCalm(partition)
              ? tally.bestLeader(partition.replicas())
              : partition.preferred();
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
    var id = topic.partition(index);
    if (!moves.containsKey(id) && tally.admit(partition, target)) {
      moves.put(id, new Move(topic.id(), index, partition.partitionEpoch(), target));
    }
  }
}
