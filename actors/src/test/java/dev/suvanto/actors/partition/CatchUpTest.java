package dev.suvanto.actors.partition;

import static dev.suvanto.actors.partition.ReplicaCluster.batch;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.LogSummary;
import dev.suvanto.actors.partition.ReplicaCluster.Peer;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.log.Log;
import java.io.IOException;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Followers whose leader has compacted or deleted what they lack. */
class CatchUpTest {
  private static final String[] COMPACTED = {"cleanup.policy=compact", "delete.retention.ms=100"};

  private ReplicaCluster nodes = new ReplicaCluster(4, 3, "");

  @Test
  void aReplicaThatMissedAPurgedTombstoneDoesNotReviveItsKey() throws IOException {
    nodes.create(COMPACTED);
    nodes.cluster.await(nodes.leader().append(sequenced(0, "a=1")));
    var away = nodes.replicas().get(2);
    away.stopCleanly();
    nodes.cluster.await(nodes.leader().append(sequenced(1, "b=2")));
    nodes.write("a=");
    compact(nodes.leader());
    nodes.pass(ofSeconds(1));
    var before = nodes.leader().status();
    assertThat(before.tombstoneHorizon()).isEqualTo(3);

    away.host.start();
    nodes.makeLead(away);
    assertThat(away.read()).containsExactly("b=2");
    assertThat(away.status())
        .usingRecursiveComparison()
        .ignoringFields("leaderEpoch")
        .isEqualTo(before);
    assertThat(nodes.cluster.await(away.append(sequenced(1, "b=2")))).as("a retry").isOne();
    for (var peer : nodes.replicas()) {
      nodes.pass(ofSeconds(1));
      compact(peer);
    }
    nodes.pass(ofSeconds(1));
    for (var peer : nodes.all()) {
      assertThat(peer.autopsy()).containsExactly("b=2");
    }
  }

  @Test
  void aReplicaBehindTheStartGoesOnFromThere() {
    nodes.create("retention.ms=10000");
    nodes.write("old");
    var away = nodes.replicas().get(2);
    away.stopCleanly();
    nodes.write("older than the start");
    nodes.pass(ofSeconds(11));
    nodes.write("deleted", "kept");
    nodes.cluster.await(nodes.leader().partitions.deleteBefore(nodes.id, 3));

    away.host.start();
    nodes.makeLead(away);
    assertThat(away.status().startOffset()).isEqualTo(3);
    assertThat(away.read()).containsExactly("kept");
  }

  @Test
  void followersCompactByThemselvesButNothingUnacknowledged() throws IOException {
    nodes.create(COMPACTED);
    nodes.write("a=1", "a=2");
    var replicas = nodes.replicas();
    replicas.get(2).inbound.hold();
    var unacknowledged = replicas.get(0).append(batch("a=3"));
    nodes.pass(ofSeconds(1));
    compact(replicas.get(1));
    assertThat(unacknowledged).isNotDone();
    assertThat(replicas.get(1).autopsy()).containsExactly("a=2", "a=3");
  }

  @Test
  void aSlowCopyEndsThoughTheLeaderKeepsCompacting() {
    nodes = new ReplicaCluster(4, 3, "suvanto.replication.catch-up-rate = 200k");
    nodes.create(COMPACTED);
    var away = nodes.replicas().get(2);
    away.stopCleanly();
    String padding = "x".repeat(50_000);
    for (int key = 0; key < 20; key++) {
      nodes.write(key + "=" + padding);
    }
    compact(nodes.leader());

    away.host.start();
    int rounds = 0;
    for (; nodes.info().inSync().size() < 3; rounds++) {
      assertThat(rounds).isLessThan(20);
      nodes.write(rounds + "=");
      compact(nodes.leader());
      nodes.pass(ofMillis(500));
    }
    assertThat(rounds).isGreaterThan(5);
    var expected = live(nodes.leader().read());
    nodes.makeLead(away);
    assertThat(live(away.read())).hasSize(20 - rounds).isEqualTo(expected);
  }

  @Test
  void aReplicaThatCompactedRecordsWhichAllThenLostStartsAfresh() throws IOException {
    nodes = new ReplicaCluster(4, 5, "");
    nodes.create("cleanup.policy=compact", "durability=memory", "flush.ms=3600000");
    nodes.write("a=1", "a=lost", "b=lost");
    nodes.pass(ofSeconds(1));
    var replicas = nodes.replicas();
    var ahead = replicas.get(2);
    compact(ahead);
    ahead.stopCleanly();
    for (var peer : replicas.subList(0, 2)) {
      peer.losePower();
    }
    replicas.subList(0, 2).forEach(Peer::launch);
    replicas.subList(0, 2).forEach(Peer::node);
    // The election hears of an empty log from it, as it would if the log could not be opened.
    ahead.launch();
    ahead.stage.stallDisk();
    var nothing = LogSummary.of(ahead.node(), Log.NO_EPOCH, epoch -> 0);
    nodes.cluster.await(
        ahead.host.catalog.reportLog(nodes.id, nodes.info().leaderEpoch(), nothing));
    nodes.awaitInSync(2);
    nodes.write("c=2");

    ahead.stage.resumeDisk();
    nodes.awaitInSync(3);
    assertThat(ahead.autopsy()).containsExactly("a=1", "c=2");
  }

  private void compact(Peer peer) {
    nodes.cluster.await(peer.partitions.compactor().compactNow(nodes.id));
  }

  private static List<String> live(List<String> records) {
    var latest = new TreeMap<String, Boolean>();
    records.forEach(each -> latest.put(each.substring(0, each.indexOf('=')), !each.endsWith("=")));
    latest.values().removeIf(alive -> !alive);
    return List.copyOf(latest.keySet());
  }

  private static Batch sequenced(int sequence, String record) {
    return batch(new Origin(7, (short) 0, sequence), record);
  }
}
