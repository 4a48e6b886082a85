package dev.suvanto.actors.partition;

import static dev.suvanto.actors.partition.ReplicaCluster.batch;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.partition.ReplicaCluster.Peer;
import dev.suvanto.persistence.batch.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Three replicas whose leader stays. */
class ReplicationTest {
  private ReplicaCluster nodes = new ReplicaCluster(1, 3, "");

  @Test
  void diskDurabilityWaitsForTheForceOfEveryInSyncReplica() throws IOException {
    nodes.create();
    nodes.write("a");
    var leader = nodes.leader();
    for (var slow : nodes.replicas()) {
      long end = leader.status().highWatermark();
      slow.stage.stallDisk();
      var outcome = leader.append(batch("b"));
      var reader = leader.fetch(LogPosition.at(end), true);
      nodes.pass(ofSeconds(2));
      assertThat(List.of(outcome, reader)).noneMatch(CompletableFuture::isDone);
      slow.stage.resumeDisk();
      nodes.scheduler.settle();
      assertThat(outcome).isCompletedWithValue(end);
      assertThat(reader).isCompleted();
    }
    for (var peer : nodes.all()) {
      peer.losePower();
      assertThat(peer.autopsy()).containsExactly("a", "b", "b", "b");
    }
  }

  @Test
  void memoryDurabilityWaitsForEveryAppendButForNoForce() {
    nodes.create("durability=memory");
    nodes.write("a");
    var replicas = nodes.replicas();
    replicas.forEach(peer -> peer.stage.stallDisk());
    replicas.get(2).inbound.hold();
    var outcome = replicas.get(0).append(batch("b"));
    nodes.pass(ofSeconds(2));
    assertThat(outcome).isNotDone();
    replicas.get(2).inbound.release();
    nodes.scheduler.settle();
    assertThat(outcome).isCompletedWithValue(1L);
  }

  @Test
  void aFollowerTakesMoreWhileItForces() throws IOException {
    nodes.create();
    nodes.write("a");
    var replicas = nodes.replicas();
    replicas.forEach(peer -> peer.stage.stallDisk());
    for (String record : List.of("b", "c", "d")) {
      var unused = replicas.get(0).append(batch(record));
      nodes.scheduler.settle();
    }
    assertThat(replicas.get(1).stage.stalledTasks()).isOne();
    assertThat(replicas.get(1).autopsy()).containsExactly("a", "b", "c", "d");
  }

  @Test
  void theLargestBatchPassesThroughASmallerWindow() throws IOException {
    nodes = new ReplicaCluster(1, 3, "suvanto.replication.window = 64k");
    nodes.create();
    int overhead = batch("x".repeat(7_000_000)).sizeBytes() - 7_000_000;
    String largest = "x".repeat(Batch.MAX_BYTES - overhead);
    assertThat(batch(largest).sizeBytes()).isEqualTo(Batch.MAX_BYTES);
    nodes.write(largest, "next");
    assertThat(nodes.replicas().get(2).autopsy().equals(List.of(largest, "next"))).isTrue();
  }

  @Test
  void aFollowerRefusesWhatIsForTheLeader() {
    nodes.create();
    var follower = nodes.replicas().get(1);
    for (String record : List.of("asleep", "awake")) {
      assertThat(nodes.failureOf(follower.append(batch("no")))).isEqualTo(Kind.NOT_LEADER);
      nodes.cluster.assertFails(follower.partitions.describe(nodes.id), Kind.NOT_LEADER, "t-0");
      nodes.write(record);
    }
  }

  @Test
  void aSlowFollowerIsRemovedAndComesBack() throws IOException {
    nodes.create();
    nodes.write("a");
    var slow = nodes.replicas().get(2);
    slow.inbound.hold();
    var outcome = nodes.leader().append(batch("b"));
    assertThat(nodes.cluster.until("it is stored", outcome::isDone))
        .isBetween(ofSeconds(10), ofSeconds(11));
    assertThat(nodes.info().inSync()).hasSize(2).doesNotContain(slow.node());
    nodes.write("c");

    slow.inbound.release();
    nodes.awaitInSync(3);
    assertThat(slow.autopsy()).containsExactly("a", "b", "c");
  }

  @Test
  void belowTheMinimumWritesAreRefusedAndTheWatermarkStands() {
    nodes.create();
    nodes.write("a");
    var replicas = nodes.replicas();
    var leader = replicas.get(0);
    replicas.subList(1, 3).forEach(peer -> peer.inbound.hold());
    assertThat(nodes.failureOf(leader.append(batch("b")))).isEqualTo(Kind.OUTCOME_UNKNOWN);
    assertThat(nodes.info().inSync()).containsExactly(leader.node());
    nodes.cluster.assertFails(
        leader.append(batch("c")),
        Kind.UNAVAILABLE,
        "needs 2",
        "reach 1 of 3",
        "Nothing was written");
    assertThat(leader.read()).containsExactly("a");

    replicas.get(1).inbound.release();
    nodes.awaitInSync(2);
    nodes.write("d");
    assertThat(leader.read()).containsExactly("a", "b", "d");
  }

  @Test
  void aLeaderThatIsCutOffRefusesBeforeWriting() {
    nodes.create();
    nodes.write("a");
    var leader = nodes.leader();
    nodes.cluster.isolate(leader.host);
    nodes.pass(ofSeconds(3));
    nodes.cluster.assertFails(leader.append(batch("b")), Kind.UNAVAILABLE, "reach 1 of 3");
    assertThat(leader.status().endOffset()).isOne();
  }

  @Test
  void aFollowerWithAFullDiskLeavesAndReturnsWhenThereIsRoom() throws IOException {
    nodes.create();
    var full = nodes.replicas().get(1);
    full.host.storage.capacity(full.host.storage.usedBytes() + 50_000);
    String large = "x".repeat(100_000);
    nodes.write(large, "b");
    assertThat(nodes.info().inSync()).doesNotContain(full.node());
    full.host.storage.capacity(Long.MAX_VALUE);
    nodes.awaitInSync(3);
    assertThat(full.autopsy()).containsExactly(large, "b");
  }

  @Test
  void idlePartitionsCostNoMessageAndUnwrittenOnesNoFile() {
    var catalog = nodes.all().get(0).host.catalog;
    var topic = nodes.cluster.await(catalog.createTopic("wide", 1_000, Map.of()));
    nodes.pass(ofSeconds(5));
    int before = packets();
    var outcomes = new ArrayList<CompletableFuture<Long>>();
    for (int index = 0; index < 300; index++) {
      int leader = topic.partitions().get(index).leader();
      var peer = nodes.all().stream().filter(each -> each.node() == leader).findAny().orElseThrow();
      outcomes.add(peer.append(topic.partition(index), batch("a")));
    }
    nodes.pass(ofSeconds(5));
    assertThat(outcomes).allMatch(outcome -> outcome.join() == 0);
    for (var peer : nodes.all()) {
      assertThat(peer.host.storage.folders()).as("with the catalog's").hasSize(301);
    }

    assertThat(packets()).isGreaterThan(before);
    before = packets();
    nodes.pass(ofMinutes(1));
    assertThat(packets()).isEqualTo(before);
  }

  @Test
  void catchingUpIsThrottledButOutrunsTheWritersAndDoesNotSlowThem() {
    nodes = new ReplicaCluster(1, 3, "suvanto.replication.catch-up-rate = 200k");
    nodes.create("durability=memory");
    var late = nodes.replicas().get(2);
    late.stopCleanly();
    String record = "x".repeat(100 << 10);
    for (int i = 0; i < 20; i++) {
      nodes.write(record);
    }
    late.host.start();
    int steps = 0;
    for (; nodes.info().inSync().size() < 3 && steps < 100; steps++) {
      var outcome = nodes.leader().append(batch(record));
      nodes.scheduler.settle();
      assertThat(outcome).isCompleted();
      nodes.pass(ofMillis(250));
    }
    assertThat(steps).as("quarter seconds for 2,000 KB at 200 KB/s").isBetween(36, 48);
  }

  @Test
  void aDeletionIsAnsweredOnceEveryInSyncReplicaHasMadeIt() {
    nodes.create();
    nodes.write("a", "b", "c");
    var replicas = nodes.replicas();
    replicas.get(1).inbound.hold();
    var deleted = replicas.get(0).partitions.deleteBefore(nodes.id, 2).toCompletableFuture();
    nodes.pass(ofSeconds(1));
    assertThat(deleted).isNotDone();
    replicas.get(1).inbound.release();
    nodes.cluster.await(deleted);
    replicas.get(0).kill();
    assertThat(nodes.leader().read()).containsExactly("c");
  }

  @Test
  void aReplicaThatMovesAwayDeletesItsFolder() throws IOException {
    nodes = new ReplicaCluster(1, 4, "");
    nodes.create();
    nodes.write("a", "b");
    var leaving = nodes.leader();
    var reader = leaving.fetch(LogPosition.at(2), true);
    nodes.cluster.await(leaving.host.catalog.drain(leaving.node(), true));
    nodes.until("it has gone", () -> !leaving.host.storage.folders().contains(nodes.id.folder()));
    assertThat(((FetchResult.Failed) reader.join()).fault().kind()).isEqualTo(Kind.NOT_LEADER);
    assertThat(nodes.replicas()).hasSize(3).doesNotContain(leaving);
    for (Peer peer : nodes.replicas()) {
      assertThat(peer.autopsy()).containsExactly("a", "b");
    }
  }

  private int packets() {
    return nodes.all().stream().mapToInt(peer -> peer.inbound.packets()).sum();
  }
}
