package dev.suvanto.actors.partition;

import static dev.suvanto.actors.partition.ReplicaCluster.batch;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.partition.FetchResult.Fetched;
import dev.suvanto.actors.partition.ReplicaCluster.Peer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Writers and a reader use whichever node believes that it leads, through crashes, cuts, failing
 * disks, compaction and lost folders. Every key is written once, so compaction may remove nothing.
 */
class ReplicationChaosTest {
  private static final int STEPS = 150;

  private final Map<Long, String> promised = new TreeMap<>();
  private final List<String> broken = new ArrayList<>();
  private LogPosition position = LogPosition.OLDEST;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("suvanto.seeds", 20));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void whatWasAcknowledgedOrReadEndsOnEveryReplica(long seed) throws IOException {
    var random = new SplittableRandom(seed);
    var nodes = new ReplicaCluster(seed, 3, "suvanto.replication.max-lag = 2s");
    boolean disk = seed % 2 == 0;
    nodes.create("cleanup.policy=compact", "durability=" + (disk ? "disk" : "memory"));
    nodes.cluster.wires.delay(Duration.ZERO, ofMillis(5));
    var unlucky = nodes.all().get(random.nextInt(3));
    for (int step = 0; step < STEPS; step++) {
      for (var peer : nodes.running()) {
        use(peer, "k" + step + "-" + nodes.all().indexOf(peer) + "=v");
      }
      for (int turns = random.nextInt(40); turns > 0; turns--) {
        nodes.scheduler.step();
      }
      var peer = nodes.all().get(random.nextInt(3));
      if (!peer.host.running) {
        peer.launch();
      } else {
        disturb(nodes, peer, random.nextInt(40), disk || peer == unlucky, peer == unlucky);
      }
      nodes.pass(ofMillis(random.nextInt(random.nextBoolean() ? 10 : 1_500)));
    }

    nodes.cluster.wires.heal();
    for (var peer : nodes.all()) {
      peer.host.storage.failForces(0);
      if (!peer.host.running) {
        peer.launch();
      }
    }
    nodes.all().forEach(Peer::node);
    nodes.pass(ofSeconds(30));
    nodes.awaitInSync(3);
    nodes.write("last=v");
    var log = nodes.leader().read();
    assertThat(broken).isEmpty();
    assertThat(promised).isNotEmpty();
    promised.forEach((offset, record) -> assertThat(log.get(offset.intValue())).isEqualTo(record));
    for (var peer : nodes.all()) {
      assertThat(peer.autopsy()).isEqualTo(log);
    }
  }

  private static void disturb(
      ReplicaCluster nodes, Peer peer, int what, boolean mayLosePower, boolean mayLoseFolder)
      throws IOException {
    switch (what) {
      case 0 -> peer.kill();
      case 1, 2 -> {
        peer.kill();
        if (mayLosePower) {
          peer.host.storage.powerCut();
        }
      }
      case 3 -> nodes.cluster.isolate(peer.host);
      case 4 -> nodes.cluster.wires.cut(peer.host.address, nodes.all().get(0).host.address);
      case 5, 6, 7, 8, 9 -> {
        nodes.cluster.wires.heal();
        nodes.cluster.wires.delay(Duration.ZERO, ofMillis(5));
      }
      case 10 -> {
        // A node that cannot force its catalog while it starts does not start.
        if (mayLosePower && peer.host.catalog.started().toCompletableFuture().isDone()) {
          peer.host.storage.failForces(1);
        }
      }
      case 11, 12, 13, 14, 15 -> peer.partitions.compactor().compactNow(nodes.id);
      case 16, 17 -> {
        if (mayLoseFolder) {
          peer.kill();
          peer.host.storage.delete(nodes.id.folder());
        }
      }
      default -> {}
    }
  }

  private void use(Peer peer, String record) {
    var unusedAppend = peer.append(batch(record)).thenAccept(offset -> promise(offset, record));
    var unusedFetch = peer.fetch(position, false).thenAccept(this::onRead);
  }

  private void onRead(FetchResult result) {
    if (result instanceof Fetched fetched) {
      long offset = fetched.fromOffset();
      for (String record : ReplicaCluster.records(fetched.batches(), offset)) {
        promise(offset++, record);
      }
      position = fetched.next().offset() > position.offset() ? fetched.next() : position;
    } else if (!(result instanceof FetchResult.Failed)) {
      broken.add("A reader was told " + result);
    }
  }

  private void promise(long offset, String record) {
    String earlier = promised.put(offset, record);
    if (earlier != null && !earlier.equals(record)) {
      broken.add("Offset " + offset + " held " + earlier + " and then " + record);
    }
  }
}
