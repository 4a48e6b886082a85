package dev.suvanto.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.SuvantoException;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.NodeDescription;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.workload.Consumer;
import dev.suvanto.testkit.workload.Incident;
import dev.suvanto.testkit.workload.Occurrence;
import dev.suvanto.testkit.workload.Workload;
import dev.suvanto.testkit.workload.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SimulatedClusterTest {
  private static final TopicSpec<String, String> NOTES =
      TopicSpec.of("notes", Codec.utf8(), Codec.utf8()).partitions(1);

  private final SimulatedCluster cluster = SimulatedCluster.start(3, 1);

  @Test
  void aCrashedLeaderIsReplacedAndCatchesUpLater() {
    var old = leaderAfter("a");

    old.crash();
    send(other(old), "b");

    assertThat(cluster.inSyncOf("notes", 0)).hasSize(2).doesNotContain(old);
    old.restart();
    assertThat(read(old)).containsExactly("a", "b");
    cluster.verifyReplicas();
  }

  @Test
  void aCleanStopHandsOverBeforeItReturns() {
    var old = leaderAfter("a");

    old.stop();

    assertThat(old.isRunning()).isFalse();
    assertThat(leader()).isNotEqualTo(old);
  }

  @Test
  void aPowerCutOfEveryNodeLosesNothingAcknowledged() {
    leaderAfter("a");

    cluster.nodes().forEach(ClusterNode::powerCut);
    cluster.heal();
    cluster.awaitSettled();

    assertThat(read(cluster.node(2))).containsExactly("a");
  }

  @Test
  void aWipedNodeJoinsAsANewOneAndIsFilledAgain() {
    leaderAfter("a");
    var founder = cluster.node(0);
    var oldId = founder.id();

    founder.wipe();
    founder.restart();
    cluster.verifyReplicas();

    assertThat(founder.id()).isPresent().isNotEqualTo(oldId);
    assertThat(cluster.inSyncOf("notes", 0)).hasSize(3).contains(founder);
  }

  @Test
  void aPausedNodeTakesNoStepUntilItIsResumed() {
    var old = leaderAfter("a");

    old.pause();
    var held = old.engine().topic(NOTES).send("k", "c").toCompletableFuture();
    send(other(old), "b");

    assertThat(held).isNotDone();
    assertThat(leader()).isNotEqualTo(old);
    old.resume();
    cluster.await(held);
    assertThat(read(old)).containsExactly("a", "b", "c");
  }

  @Test
  void aLeaderThatIsCutOffAcknowledgesNothingAndLaterCutsItsLog() {
    var old = leaderAfter("a");
    send(old, "b");

    cluster.partition(old);
    assertThatThrownBy(() -> send(old, "lost")).isInstanceOf(SuvantoException.class);
    send(other(old), "c");
    cluster.heal();
    cluster.verifyReplicas();

    assertThat(read(old)).containsExactly("a", "b", "c");
    assertThat(cluster.counts()).containsKey(ClusterEvent.TRUNCATION);
  }

  @Test
  void aCutOneWayTakesAFollowerOutOfSyncUntilItIsMended() {
    var leader = leaderAfter("a");
    // Not the founder, which leads the catalog: a node that cannot hear that one is itself dropped.
    var follower = cluster.node(leader.equals(cluster.node(1)) ? 2 : 1);

    cluster.cut(follower, leader);
    var stored = leader.engine().topic(NOTES).send("k", "b").toCompletableFuture();
    cluster.advance(ofMillis(100));

    var id =
        leader
            .machine
            .engine()
            .context()
            .node()
            .catalog()
            .state()
            .existingTopic("notes")
            .partition(0);
    assertThat(StoredReplica.read(follower, id).orElseThrow().endOffset()).isEqualTo(2);
    assertThat(stored).isNotDone();
    cluster.await(stored);
    assertThat(cluster.inSyncOf("notes", 0)).hasSize(2);
    cluster.mend(follower, leader);
    cluster.verifyReplicas();
  }

  @Test
  void aDelayCostsARoundTripAndALossIsMadeUpFor() {
    var leader = leaderAfter("a");
    send(leader, "b");
    var before = cluster.now();

    cluster.delay(ofMillis(40), ofMillis(40));
    send(leader, "c");

    assertThat(Duration.between(before, cluster.now())).isEqualTo(ofMillis(80));
    cluster.lose(1);
    var stored = leader.engine().topic(NOTES).send("k", "d").toCompletableFuture();
    cluster.advance(ofMillis(500));
    assertThat(stored).isNotDone();
    cluster.healNetwork();
    assertThat(cluster.await(stored).offset()).isEqualTo(3);
  }

  @Test
  void healingEndsEveryKindOfSlowness() {
    var leader = leaderAfter("a");
    leader.faults().slowDisk(ofSeconds(1));
    leader.faults().stallingDisk(ofSeconds(1));
    leader.faults().busyProcessor(ofSeconds(1));
    cluster.delay(ofSeconds(1), ofSeconds(1));
    var before = cluster.now();

    cluster.heal();
    for (int i = 0; i < 100; i++) {
      send(leader, "b");
    }

    assertThat(cluster.now()).isEqualTo(before);
  }

  @Test
  void aDamagedReplicaHealsFromTheOthers() {
    var old = leaderAfter("a");

    old.faults().damage("notes", 0);
    old.crash();
    old.restart();
    cluster.advance(ofSeconds(10));

    assertThat(read(old)).containsExactly("a");
    cluster.verifyReplicas();
  }

  @Test
  void aLoneNodeGrowsWithItsDataAndAClientStoresNothing() {
    try (var grown = SimulatedCluster.start(1, 1)) {
      send(grown.node(0), "a");

      grown.addNode();
      grown.addNode();
      var client = grown.addClient();
      grown.verifyReplicas();
      grown.node(0).crash();

      assertThat(read(client)).containsExactly("a");
      assertThat(grown.replicasOf("notes", 0)).hasSize(3).doesNotContain(client);
    }
  }

  @Test
  void aRollingRestartUnderLoadFailsNoWriteAndRepeatsNoEntry() {
    var result =
        Workload.seeded(1)
            .topic(NOTES.partitions(3))
            .with(Writer.to("notes"))
            .with(Writer.to("notes"))
            .with(Consumer.member("notes", "g"))
            .with(Consumer.member("notes", "g"))
            .at(Duration.ZERO, Incident.delay(ofMillis(3), ofSeconds(10)))
            .at(ofSeconds(1), Incident.rollingRestart())
            .run(cluster);

    assertThat(result.count(Occurrence.RESTART)).isEqualTo(3);
    assertThat(result.counts())
        .containsKey(Occurrence.WRITE_ACKNOWLEDGED)
        .doesNotContainKeys(
            Occurrence.WRITE_REFUSED, Occurrence.WRITE_UNKNOWN, Occurrence.ENTRY_REPEATED);
  }

  @Test
  void waitingForANodeThatIsDownSaysSo() {
    cluster.node(1).crash();

    assertThatThrownBy(cluster::awaitSettled).hasMessageContaining("node1 is not up");
    assertThatThrownBy(() -> cluster.leaderOf("none", 0))
        .hasMessageContaining("no partition none-0");
    assertThatThrownBy(() -> SimulatedCluster.start(0, 1)).hasMessageContaining("1 to 100 nodes");
  }

  @Nested
  class FromTheExtension {
    @RegisterExtension final SuvantoExtension suvanto = new SuvantoExtension();

    @Test
    @EngineSettings("suvanto.cluster.rack = r1")
    void aClusterHasTheSizeAndTheSettingsOfItsTest() {
      var own = suvanto.cluster(2);

      assertThat(own.await(own.node(1).engine().admin().listNodes()))
          .extracting(NodeDescription::rack)
          .containsExactly(Optional.of("r1"), Optional.of("r1"));
    }

    @Test
    void aParameterIsTheSameClusterOfThree(SimulatedCluster own) {
      assertThat(own.nodes()).hasSize(3);
      assertThat(suvanto.cluster(3)).isSameAs(own);
    }
  }

  private ClusterNode leaderAfter(String value) {
    send(cluster.node(0), value);
    cluster.advance(ofSeconds(5));
    return leader();
  }

  private ClusterNode leader() {
    return cluster.leaderOf("notes", 0).orElseThrow();
  }

  private ClusterNode other(ClusterNode node) {
    return cluster.node((cluster.nodes().indexOf(node) + 1) % 3);
  }

  private static void send(ClusterNode node, String value) {
    node.await(node.engine().topic(NOTES).send("k", value));
  }

  private static List<String> read(ClusterNode node) {
    var values = new ArrayList<String>();
    var reader = node.engine().topic(NOTES).reader().stopAtEnd();
    node.await(reader.forEach(entry -> values.add(String.valueOf(entry.value()))).done());
    return values;
  }
}
