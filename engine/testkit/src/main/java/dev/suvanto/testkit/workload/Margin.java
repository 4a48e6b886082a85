package dev.suvanto.testkit.workload;

import dev.suvanto.testkit.ClusterNode;
import dev.suvanto.testkit.SimulatedCluster;
import dev.suvanto.testkit.history.History;
import dev.suvanto.testkit.history.Trouble;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps a cluster's faults within what it promises to survive, and tells the history what each one
 * excuses. The promise is that of two copies: any one node may lose anything, and once the cluster
 * is whole again, another may.
 */
final class Margin {
  private static final int NODES_FOR_FAILOVER = 3;

  /**
   * A slow disk delays each message of the catalog, one after another. Beyond this, a clean change
   * of the catalog's leader can outlast a short lease.
   */
  private static final Duration HARMLESS_DELAY = Duration.ofMillis(5);

  private final SimulatedCluster cluster;
  private final History history;

  /** Nodes that have lost bytes since the cluster was last whole. */
  private final Set<ClusterNode> harmed = new HashSet<>();

  /** Nodes whose loss may show at any later time: damage lies hidden, and forces fail when made. */
  private final Set<ClusterNode> suspect = new HashSet<>();

  /** A drain may take effect long after it was asked for, so none is forgotten. */
  private final Set<ClusterNode> drained = new HashSet<>();

  Margin(SimulatedCluster cluster, History history) {
    this.cluster = cluster;
    this.history = history;
  }

  void review() {
    if (!harmed.isEmpty() && cluster.isSettled()) {
      harmed.clear();
    }
  }

  /** Whether all that this node holds could go now. */
  boolean canSpare(ClusterNode node) {
    return !node.stores()
        || (cluster.isRedundant()
            && staying().count() >= NODES_FOR_FAILOVER
            && Stream.concat(harmed.stream(), suspect.stream()).allMatch(node::equals));
  }

  /** Notes a drain, unless it could leave a harmed node with the only copy. */
  boolean admitDrain(ClusterNode node) {
    boolean safe =
        (harmed.isEmpty() && suspect.isEmpty())
            || staying().filter(other -> !other.equals(node)).count() >= NODES_FOR_FAILOVER;
    if (safe) {
      drained.add(node);
    }
    return safe;
  }

  /** Only a loss beyond the margin excuses anything of a {@code memory} topic. */
  void record(ClusterNode node, Trouble trouble) {
    // The other nodes live on, and feel it as a network that has failed.
    history.trouble(Trouble.NETWORK);
    if (trouble == Trouble.CRASH || trouble == Trouble.POWER_CUT) {
      history.trouble(Trouble.CRASH);
    }
    if (node.stores() && (trouble == Trouble.POWER_CUT || trouble == Trouble.FAILED_FORCE)) {
      if (!canSpare(node)) {
        // This one lasts, as a suspect's loss may be yet to come.
        history.trouble(Trouble.FAILED_FORCE);
      }
      (trouble == Trouble.POWER_CUT ? harmed : suspect).add(node);
    }
  }

  void recordDamage(ClusterNode node) {
    history.trouble(Trouble.NETWORK);
    suspect.add(node);
  }

  /** A clean stop excuses nothing where the others can take over. */
  void recordStop() {
    if (!cluster.isSettled() || !cluster.isRedundant() || !drained.isEmpty()) {
      history.trouble(Trouble.NETWORK);
    }
  }

  void recordDelay(Duration longest) {
    if (longest.compareTo(HARMLESS_DELAY) > 0) {
      history.trouble(Trouble.NETWORK);
    }
  }

  private Stream<ClusterNode> staying() {
    return cluster.nodes().stream().filter(node -> node.stores() && !drained.contains(node));
  }
}
