package dev.suvanto.testkit.workload;

import dev.suvanto.admin.Admin;
import dev.suvanto.testkit.ClusterNode;
import dev.suvanto.testkit.SimulatedCluster;
import dev.suvanto.testkit.history.Trouble;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** The nodes of a cluster in a run, and the incidents that concern more than one of them. */
final class Fleet implements Site {
  final Margin margin;

  private final SimulatedCluster cluster;
  private final Scene scene;
  private final List<NodeHost> hosts = new ArrayList<>();
  private final Queue<NodeHost> toRestart = new ArrayDeque<>();

  Fleet(SimulatedCluster cluster, Scene scene) {
    this.cluster = cluster;
    this.scene = scene;
    margin = new Margin(cluster, scene.history);
    cluster.nodes().forEach(node -> hosts.add(new NodeHost(node, this, scene)));
  }

  @Override
  public List<NodeHost> hosts() {
    return hosts;
  }

  @Override
  public void tend() {
    hosts.forEach(NodeHost::tend);
    margin.review();
    if (!toRestart.isEmpty() && cluster.isSettled()) {
      toRestart.remove().restart();
    }
  }

  @Override
  public void heal() {
    toRestart.clear();
    hosts.forEach(NodeHost::tend);
    cluster.heal();
    // A start that is under way may have met its fault already.
    cluster.awaitUntil(
        () -> {
          tend();
          return cluster.nodes().stream()
              .allMatch(node -> node.isRunning() && node.id().isPresent());
        });
    cluster.awaitSettled();
    // The catalog cannot show that its own leader is being elected.
    cluster.awaitUntil(() -> cluster.nodes().stream().allMatch(Fleet::reachesCatalog));
    cluster.awaitSettled();
  }

  @Override
  public void verify() {
    cluster.verifyReplicas();
  }

  Optional<NodeHost> leaderOf(String topic, int partition) {
    return cluster.leaderOf(topic, partition).map(node -> hosts.get(cluster.nodes().indexOf(node)));
  }

  /** Cuts this many nodes, from the given one on, off from the rest. */
  Runnable partition(NodeHost first, int size) {
    var ring = ringFrom(first);
    int split = Math.min(size, ring.size() - 1);
    var inside = ring.subList(0, split);
    var outside = ring.subList(split, ring.size());
    return all(List.of(cut(inside, outside), cut(outside, inside)));
  }

  Runnable cutOneWay(NodeHost host, Incident.Way way) {
    var ring = ringFrom(host);
    var self = ring.subList(0, 1);
    var others = ring.subList(1, ring.size());
    return switch (way) {
      case OUT -> cut(self, others);
      case IN -> cut(others, self);
      case TO_ONE_PEER -> cut(self, others.stream().limit(1).toList());
    };
  }

  Runnable delay(Duration longest) {
    margin.recordDelay(longest);
    cluster.delay(Duration.ZERO, longest);
    return () -> cluster.delay(Duration.ZERO, Duration.ZERO);
  }

  Runnable lose(double share) {
    scene.history.trouble(Trouble.NETWORK);
    cluster.lose(share);
    return () -> cluster.lose(0);
  }

  Runnable drain(NodeHost host) {
    var id = host.node.id();
    if (id.isEmpty() || !margin.admitDrain(host.node)) {
      return () -> {};
    }
    ask(admin -> admin.drainNode(id.getAsInt()));
    return () -> ask(admin -> admin.resumeNode(id.getAsInt()));
  }

  void addNode() {
    if (hosts.size() == 1) {
      margin.recordStop();
    }
    hosts.add(new NodeHost(cluster.addNode(), this, scene));
  }

  void restartInTurn() {
    toRestart.addAll(hosts);
  }

  static Runnable all(List<Runnable> endings) {
    return () -> endings.forEach(Runnable::run);
  }

  private static boolean reachesCatalog(ClusterNode node) {
    return node.await(
        node.engine().admin().listTopics().handle((topics, failure) -> failure == null));
  }

  private void ask(Function<Admin, CompletionStage<Void>> request) {
    hosts.stream()
        .flatMap(host -> host.life().stream())
        .findFirst()
        .ifPresent(life -> scene.expect(request.apply(life.admin()), (done, failure) -> {}));
  }

  private Runnable cut(List<ClusterNode> senders, List<ClusterNode> receivers) {
    scene.history.trouble(Trouble.NETWORK);
    senders.forEach(from -> receivers.forEach(to -> cluster.cut(from, to)));
    return () -> senders.forEach(from -> receivers.forEach(to -> cluster.mend(from, to)));
  }

  private List<ClusterNode> ringFrom(NodeHost first) {
    var ring = new ArrayList<>(cluster.nodes());
    Collections.rotate(ring, -hosts.indexOf(first));
    return ring;
  }
}
