package dev.suvanto.actors.catalog;

import static dev.suvanto.actors.catalog.CatalogCluster.voters;
import static dev.suvanto.actors.fault.Fault.Kind.CONFLICT;
import static dev.suvanto.actors.fault.Fault.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.suvanto.actors.catalog.NodeInfo.State;
import dev.suvanto.actors.fault.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** Who votes, and what calls do with and without a majority. */
class ClusterVotersTest {
  private final CatalogCluster cluster = new CatalogCluster(1);

  private void pass(int seconds) {
    cluster.scheduler.advance(Duration.ofSeconds(seconds));
  }

  private Fault.Kind failureOf(CompletionStage<?> call) {
    return catchThrowableOfType(Fault.class, () -> cluster.await(call)).kind();
  }

  @Test
  void votersAreOddAtMostFiveAndStoreSomething() {
    cluster.host(3).settings = "suvanto.cluster.stores = off";
    var counts = new ArrayList<Integer>();
    for (int number = 1; number <= 8; number++) {
      cluster.await(cluster.host(number).launch(number == 1).catalog.started());
      pass(2);
      counts.add(voters(cluster.host(1)).size());
    }

    assertThat(counts).containsExactly(1, 1, 1, 3, 3, 5, 5, 5);
    assertThat(voters(cluster.host(3))).doesNotContain(3);
    var topic = cluster.await(cluster.host(3).catalog.createTopic("orders", 20, Map.of()));
    assertThat(topic.partitions())
        .flatExtracting(PartitionInfo::replicas)
        .hasSize(60)
        .doesNotContain(3);
  }

  @Test
  void aNodeInANewRackTakesOverAVote() {
    var racks = List.of("a", "a", "b", "c");
    for (int number = 1; number <= 4; number++) {
      cluster.host(number).settings = "suvanto.cluster.rack = " + racks.get(number - 1);
    }
    cluster.grow(3).grow(4);
    pass(5);

    assertThat(voters(cluster.host(2))).containsExactly(1, 3, 4);
  }

  @Test
  void aVoterThatStaysAwayIsReplacedAndMayBeCalledOnAgain() {
    var founder = cluster.grow(4).host(1);
    var witness = cluster.host(4);
    founder.kill();
    pass(25);
    assertThat(voters(witness)).containsExactly(1, 2, 3);
    pass(10);
    assertThat(voters(witness)).containsExactly(2, 3, 4);

    founder.start();
    cluster.host(2).kill();
    pass(35);
    assertThat(voters(witness)).containsExactly(1, 3, 4);
    cluster.host(3).kill();
    cluster.await(founder.catalog.createTopic("orders", 1, Map.of()));
  }

  @Test
  void drainingTheLeaderEmptiesItAndResumingFillsItAgain() {
    var founder = cluster.grow(4).host(1);
    cluster.await(founder.catalog.createTopic("orders", 8, Map.of("replicas", "3")));

    cluster.await(cluster.host(4).catalog.drain(1, true));
    pass(5);

    assertThat(founder.state().load(1)).isEqualTo(NodeLoad.NONE);
    assertThat(voters(founder)).containsExactly(2, 3, 4);
    cluster.assertFails(founder.catalog.drain(2, true), CONFLICT, "'orders' needs 3");

    cluster.await(founder.catalog.drain(1, false));
    pass(5);
    assertThat(founder.state().load(1).replicas()).isBetween(7, 8);
  }

  @Test
  void aClusterShrinksToItsLastNode() {
    var last = cluster.grow(3).host(3);
    for (int number = 1; number <= 2; number++) {
      int id = number;
      cluster.await(last.catalog.drain(id, true));
      cluster.until(
          "it is empty", () -> last.state().load(id).replicas() == 0 && !voters(last).contains(id));
      cluster.host(number).stopCleanly();
      cluster.until(
          "it is missed", () -> last.state().node(id).orElseThrow().state() == State.UNREACHABLE);
      cluster.await(last.catalog.removeNode(id, false));
    }
    last.kill();
    last.start();

    assertThat(last.state().nodes()).extracting(NodeInfo::id).containsExactly(3);
    assertThat(last.state().topics())
        .flatExtracting(TopicInfo::partitions)
        .allMatch(at -> at.leader() == 3 && at.minInSync() == 1);
    cluster.assertFails(last.catalog.drain(3, true), CONFLICT, "no other node");
  }

  @Test
  void aMinorityChangesNothingAndSaysWhy() {
    var cut = cluster.grow(3).host(1);
    cluster.isolate(cut);
    var underWay = cut.catalog.createTopic("in-doubt", 1, Map.of());
    pass(5);
    var before = cut.state();

    var sync = cut.catalog.sync();
    cluster.assertFails(cut.catalog.createTopic("refused", 1, Map.of()), UNAVAILABLE, "majority");
    cluster.assertFails(sync, UNAVAILABLE, "majority");
    assertThat(failureOf(underWay)).isEqualTo(Fault.Kind.OUTCOME_UNKNOWN);
    assertThat(cut.state()).isSameAs(before);
    assertThat(cluster.await(cut.catalog.newProducerId())).isNotNegative();

    cluster.await(cluster.host(2).catalog.createTopic("meanwhile", 1, Map.of()));
    cluster.wires.heal();
    cluster.await(cut.catalog.sync());
    assertThat(cut.state().topics())
        .extracting(TopicInfo::name)
        .containsExactly("__own", "meanwhile");
  }

  @Test
  void theLastNodeOfAClusterStopsWithoutWaitingForAMajority() {
    cluster.grow(3);
    long beganMs = cluster.scheduler.clock().monotonicMs();

    cluster.running().forEach(CatalogCluster.Host::stopCleanly);

    assertThat(cluster.scheduler.clock().monotonicMs() - beganMs).isLessThan(1_000);
  }

  @Test
  void cleanStopsAreRememberedEvenWithoutAMajority() {
    var first = cluster.grow(3).host(1);
    cluster.await(first.catalog.createTopic("quick", 3, Map.of("durability", "memory")));
    for (boolean clean : List.of(true, false)) {
      cluster.until(
          "all are in sync",
          () ->
              first.state().existingTopic("quick").partitions().stream()
                  .allMatch(at -> at.inSync().size() == 3));
      var all = cluster.running();
      all.forEach(clean ? CatalogCluster.Host::stopCleanly : CatalogCluster.Host::kill);

      all.forEach(host -> host.launch(false));
      pass(10);

      assertThat(first.state().existingTopic("quick").partitions())
          .allMatch(at -> at.hasLeader() == clean && at.comparingLogs() != clean);
    }
  }

  @Test
  void aVoterWhoseDiskFailsGoesOnAndVotesAgain() {
    var ailing = cluster.grow(3).host(1);
    ailing.storage.failForces(3);

    cluster.await(ailing.catalog.createTopic("orders", 1, Map.of()));
    pass(15);
    cluster.host(2).kill();

    cluster.await(ailing.catalog.createTopic("users", 1, Map.of()));
  }

  @Test
  void aNewVoterIsSentASnapshotAndAFollowerWritesNothing() {
    var founder = cluster.grow(2).host(1);
    long steps = cluster.host(2).storage.steps();
    for (int shape = 0; shape < 1_200; shape++) {
      cluster.await(founder.catalog.registerShape(shape, "shape"));
    }
    assertThat(cluster.host(2).storage.steps()).isEqualTo(steps);

    cluster.grow(3);
    founder.kill();
    cluster.host(3).kill();
    cluster.host(3).start();

    assertThat(cluster.host(3).state().shapes()).hasSize(1_200);
  }
}
