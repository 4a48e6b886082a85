package dev.suvanto.testkit;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.catalog.PartitionInfo;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.network.SimulatedNetwork;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.admin.Backups;
import dev.suvanto.engine.backup.BackupFiles;
import dev.suvanto.persistence.storage.Storage;
import dev.suvanto.testkit.ClusterNode.Part;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whole engines that form a cluster on the test's own thread, with one clock and a simulated
 * network. As on a {@link SimulatedEngine}, a seed decides every step, nothing runs between the
 * calls that wait, and a handler must not block. No fault is refused, so a test can also go past
 * what a cluster survives. See {@code docs/testing.md}.
 */
public final class SimulatedCluster implements AutoCloseable {
  private static final int MAX_NODES = 100;
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Duration LOOK_EVERY = Duration.ofMillis(100);

  /** What the nodes have in common. */
  record Shared(
      SeededScheduler scheduler,
      SimulatedNetwork network,
      Config config,
      List<NodeAddress> addresses,
      CatalogWatch watch) {}

  private final Shared shared;
  private final List<ClusterNode> nodes = new ArrayList<>();

  private SimulatedCluster(long seed, Config settings) {
    var scheduler = SimulatedLives.newScheduler(seed);
    var network = new SimulatedNetwork(scheduler.clock(), scheduler.random().nextLong());
    var config = SimulatedLives.withDefaults(settings);
    shared = new Shared(scheduler, network, config, new ArrayList<>(), new CatalogWatch());
  }

  /** This many storage nodes on default settings, {@link #awaitSettled settled}. */
  public static SimulatedCluster start(int nodes, long seed) {
    return start(nodes, seed, ConfigFactory.empty());
  }

  /** Likewise, with settings for all. One node starts alone, with no network until it is joined. */
  public static SimulatedCluster start(int nodes, long seed, Config settings) {
    if (nodes < 1 || nodes > MAX_NODES) {
      throw new IllegalArgumentException(
          "A simulated cluster starts with 1 to " + MAX_NODES + " nodes, not " + nodes + ".");
    }
    var cluster = new SimulatedCluster(seed, settings);
    var first = cluster.add(nodes == 1 ? Part.ALONE : Part.FOUNDER);
    first.await(first.engine().ready());
    for (int i = 1; i < nodes; i++) {
      cluster.addNode();
    }
    cluster.awaitSettled();
    return cluster;
  }

  /**
   * One node that runs alone on what {@link dev.suvanto.admin.Backups#restore} makes of a backup,
   * and is ready. {@link #addNode} makes it found a cluster.
   */
  public static SimulatedCluster restore(Path backups, int number, long seed, Config settings) {
    var cluster = new SimulatedCluster(seed, settings);
    // A clock that began at the original's start would lie behind every stored time.
    Backups.list(backups).stream()
        .filter(backup -> backup.number() == number)
        .mapToLong(backup -> backup.taken().toEpochMilli())
        .map(takenMs -> takenMs - cluster.shared.scheduler().clock().nowMs())
        .filter(aheadMs -> aheadMs > 0)
        .forEach(aheadMs -> cluster.shared.scheduler().advance(Duration.ofMillis(aheadMs)));
    var random = new SplittableRandom(~seed);
    long nowMs = cluster.shared.scheduler().clock().nowMs();
    var first =
        cluster.add(
            Part.ALONE,
            disk ->
                BackupFiles.restore(backups, number, disk, cluster.shared.config(), nowMs, random));
    first.await(first.engine().ready());
    return cluster;
  }

  /** In the order in which they were added, running or not. */
  public List<ClusterNode> nodes() {
    return List.copyOf(nodes);
  }

  public ClusterNode node(int index) {
    return nodes.get(index);
  }

  /** Starts one more storage node, and does not wait. A lone node restarts to found the cluster. */
  public ClusterNode addNode() {
    return join(Part.JOINER);
  }

  /** Likewise, a member that uses topics and stores none. */
  public ClusterNode addClient() {
    return join(Part.CLIENT);
  }

  /**
   * The node that the catalog names as leader. One that has died stays it until that is noticed.
   */
  public Optional<ClusterNode> leaderOf(String topic, int partition) {
    return nodeWithId(infoOf(topic, partition).leader());
  }

  /** The nodes that keep a partition, its preferred leader first. */
  public List<ClusterNode> replicasOf(String topic, int partition) {
    return nodesWithIds(infoOf(topic, partition).replicas());
  }

  public List<ClusterNode> inSyncOf(String topic, int partition) {
    return nodesWithIds(infoOf(topic, partition).inSync());
  }

  /** Cuts these nodes off from all the others, both ways, until the network is healed. */
  public void partition(ClusterNode... side) {
    var inside = List.of(side);
    for (var other : nodes) {
      if (!inside.contains(other)) {
        inside.forEach(node -> cut(node, other));
        inside.forEach(node -> cut(other, node));
      }
    }
  }

  /** Loses all that goes one way, also what is under way. */
  public void cut(ClusterNode from, ClusterNode to) {
    shared.network().cut(from.address(), to.address());
  }

  /** Ends one {@link #cut}. */
  public void mend(ClusterNode from, ClusterNode to) {
    shared.network().mend(from.address(), to.address());
  }

  /** Delays each datagram by a time of its own in this range, which also reorders them. */
  public void delay(Duration least, Duration most) {
    shared.network().delay(least, most);
  }

  /** Loses each datagram with this chance, from 0 to 1. */
  public void lose(double share) {
    if (!(share >= 0 && share <= 1)) {
      throw new IllegalArgumentException(
          "The share to lose must be from 0 to 1, not " + share + ".");
    }
    shared.network().lose(share);
  }

  /** Ends every partition, cut, delay and loss. */
  public void healNetwork() {
    shared.network().heal();
  }

  /** Ends every fault but damage, and starts every node that is down. Does not wait. */
  public void heal() {
    healNetwork();
    for (var node : nodes) {
      node.machine.endFaults();
      node.resume();
      node.start();
    }
  }

  /** As {@link TestEngine#await}. */
  public <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    return node(0).await(stage);
  }

  /** As {@link TestEngine#advance}. */
  public void advance(Duration duration) {
    node(0).advance(duration);
  }

  public Instant now() {
    return node(0).now();
  }

  /**
   * Moves the clock until the condition holds.
   *
   * @throws AssertionError if it does not within three minutes of the cluster's time
   */
  public void awaitUntil(BooleanSupplier condition) {
    awaitNone(
        () -> condition.getAsBoolean() ? Optional.empty() : Optional.of("the condition is false"));
  }

  /**
   * Whether every node is up, the votes are given out, and every partition has a leader and all its
   * replicas in sync. Leaders and replicas may still move for balance.
   */
  public boolean isSettled() {
    return unrest().isEmpty();
  }

  /** Moves the clock until it {@link #isSettled}, or fails as {@link #awaitUntil} and says why. */
  public void awaitSettled() {
    awaitNone(this::unrest);
  }

  /**
   * Whether any one node could lose its disk at no cost: at least three vote, and every partition,
   * internal ones too, acknowledges only what two replicas have.
   */
  public boolean isRedundant() {
    var state = shared.watch().latest();
    return state.nodes().stream().filter(NodeInfo::voter).count() >= 3
        && state.topics().stream()
            .flatMap(topic -> topic.partitions().stream())
            .allMatch(partition -> partition.minInSync() >= 2);
  }

  /**
   * Waits until the cluster has settled and each partition's logs end at one offset, so nothing may
   * go on writing. Then compares what is on the disks. A log that the test damaged may be
   * unreadable.
   *
   * @throws AssertionError if two replicas differ by more than compaction and retention explain, or
   *     two nodes ever held different catalogs at one version
   */
  public void verifyReplicas() {
    var logs = new TreeMap<String, List<StoredReplica>>();
    awaitNone(() -> unrest().or(() -> load(logs)));
    shared
        .watch()
        .disagreement()
        .or(
            () ->
                logs.values().stream()
                    .flatMap(each -> StoredReplica.difference(each).stream())
                    .findFirst())
        .ifPresent(
            difference -> {
              throw new AssertionError(difference);
            });
  }

  /** How often each event has happened since the start. Those that never have are left out. */
  public Map<ClusterEvent, Long> counts() {
    return shared.watch().counts();
  }

  @Override
  public void close() {
    nodes.forEach(ClusterNode::close);
  }

  private ClusterNode join(Part part) {
    if (node(0).isAlone()) {
      node(0).found();
    }
    return add(part);
  }

  private ClusterNode add(Part part) {
    return add(part, empty -> {});
  }

  private ClusterNode add(Part part, Consumer<Storage> fill) {
    var node = new ClusterNode(nodes.size(), part, shared, fill);
    nodes.add(node);
    shared.addresses().add(node.address());
    return node;
  }

  private Optional<String> unrest() {
    return Unrest.in(shared.watch().latest(), nodes);
  }

  /** Reads every log, unless it finds a partition whose logs end apart. */
  private Optional<String> load(Map<String, List<StoredReplica>> logs) {
    for (var topic : shared.watch().latest().topics()) {
      for (var id : topic.partitionIds()) {
        var replicas =
            replicasOf(id.topic(), id.index()).stream()
                .flatMap(node -> StoredReplica.read(node, id).stream())
                .toList();
        if (replicas.stream().map(StoredReplica::endOffset).distinct().count() > 1) {
          return Optional.of("the logs end apart: " + replicas);
        }
        logs.put(id.folder(), replicas);
      }
    }
    return Optional.empty();
  }

  private void awaitNone(Supplier<Optional<String>> obstacle) {
    var limit = now().plus(PATIENCE);
    node(0).awaitIdle();
    for (var left = obstacle.get(); left.isPresent(); left = obstacle.get()) {
      if (now().isAfter(limit)) {
        throw new AssertionError(
            "After %d minutes of the cluster's time, %s."
                .formatted(PATIENCE.toMinutes(), left.get()));
      }
      advance(LOOK_EVERY);
    }
  }

  private PartitionInfo infoOf(String topic, int partition) {
    return shared
        .watch()
        .latest()
        .topic(topic)
        .filter(known -> partition >= 0 && partition < known.partitions().size())
        .map(known -> known.partitions().get(partition))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "There is no partition %s-%d. Await the topic's ready() first."
                        .formatted(topic, partition)));
  }

  private List<ClusterNode> nodesWithIds(List<Integer> ids) {
    return ids.stream().flatMap(id -> nodeWithId(id).stream()).toList();
  }

  /** A lone node has no address. */
  private Optional<ClusterNode> nodeWithId(int id) {
    var state = shared.watch().latest();
    return state
        .node(id)
        .flatMap(
            info ->
                state.nodes().size() == 1
                    ? Optional.of(node(0))
                    : info.address().map(address -> node(shared.addresses().indexOf(address))));
  }
}
