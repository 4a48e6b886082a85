package dev.suvanto.actors.catalog;

import static dev.suvanto.actors.catalog.CatalogCluster.address;
import static dev.suvanto.actors.catalog.SimulatedCatalog.MAIN;
import static dev.suvanto.actors.catalog.SimulatedCatalog.MIRROR;
import static dev.suvanto.actors.fault.Fault.Kind.CLOSED;
import static dev.suvanto.actors.fault.Fault.Kind.CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.fault.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Which directories may found or join which cluster. */
class ClusterFoundingTest {
  private static final String AWAIT_SEEDS = "suvanto.cluster.await-seeds = on";

  private final CatalogCluster cluster = new CatalogCluster(1);

  private RaftCatalog openAlone(CatalogCluster.Host host) {
    host.stage = cluster.scheduler.newStage();
    var folder = host.storage.folder(RaftCatalog.FOLDER);
    return RaftCatalog.start(
        host.stage,
        folder,
        ConfigFactory.defaultReference(),
        List.of(SimulatedCatalog.INTERNAL),
        List.of(),
        Optional.empty());
  }

  private void assertRefusedUntouched(CatalogCluster.Host host, boolean found, String... words) {
    long steps = host.storage.steps();
    cluster.assertFails(host.launch(found).catalog.started(), CONFLICT, words);
    assertThat(host.storage.steps()).isEqualTo(steps);
    host.kill();
  }

  @Test
  void emptyNodesThatStartAtOnceWaitForAFounder() {
    var second = cluster.host(2).launch(false);
    var third = cluster.host(3).launch(false);
    var early = third.catalog.createTopic("orders", 1, Map.of());
    cluster.scheduler.advance(Duration.ofMinutes(1));
    assertThat(second.catalog.started().toCompletableFuture()).isNotDone();
    assertThat(third.catalog.started().toCompletableFuture()).isNotDone();

    cluster.host(1).launch(true);

    assertThat(cluster.await(early).name()).isEqualTo("orders");
    assertThat(cluster.host(1).id()).isEqualTo(1);
    assertThat(List.of(second.id(), third.id())).containsExactlyInAnyOrder(2, 3);
  }

  @Test
  void aNodeThatNeverFoundItsClusterStillCloses() {
    var waiting = cluster.host(2).launch(false);
    var call = waiting.catalog.newProducerId();
    var sync = waiting.catalog.sync();
    cluster.scheduler.advance(Duration.ofSeconds(5));

    waiting.stopCleanly();

    cluster.assertFails(call, CLOSED, "closed");
    cluster.assertFails(sync, CLOSED, "closed");
    cluster.assertFails(waiting.catalog.started(), CLOSED, "closed");
  }

  @Property(tries = 15, seed = "2")
  void nodesThatFindTheFounderBeforeItHasRegisteredStillJoin(@ForAll long seed) {
    var atOnce = new CatalogCluster(seed);
    atOnce.host(1).maxDiskDelayMs = 60;
    for (int number = 1; number <= 3; number++) {
      atOnce.host(number).launch(number == 1);
    }

    assertThat(atOnce.running())
        .extracting(CatalogCluster.Host::id)
        .containsExactlyInAnyOrder(1, 2, 3);
  }

  @Property(tries = 25, seed = "1")
  void ofTwoThatFoundAtOnceOnlyOneDoes(@ForAll long seed) {
    var rivals = new CatalogCluster(seed);
    rivals.wires.delay(Duration.ZERO, Duration.ofMillis(20));
    int first = 1 + rivals.scheduler.random().nextInt(2);
    rivals.host(first).launch(true);
    rivals.scheduler.advance(Duration.ofMillis(rivals.scheduler.random().nextInt(2_500)));
    rivals.host(3 - first).launch(true);

    rivals.scheduler.advance(Duration.ofSeconds(10));

    assertThat(rivals.running())
        .extracting(host -> host.catalog.started().toCompletableFuture())
        .allMatch(CompletableFuture::isDone)
        .filteredOn(CompletableFuture::isCompletedExceptionally)
        .hasSize(1);
  }

  @Test
  void aWipedFirstSeedCannotFoundAgainAndJoinsInItsOwnPlace() {
    cluster.grow(3).await(cluster.host(1).catalog.createTopic("orders", 6, Map.of()));
    var first = cluster.host(1);
    first.kill();
    first.wipe();

    assertRefusedUntouched(first, true, "told to found", "already belongs");

    assertThat(first.start().nodeId()).isEqualTo(4);
    assertThat(first.state().nodes()).extracting(NodeInfo::id).containsExactly(2, 3, 4);
    cluster.until("it votes", () -> CatalogCluster.voters(first).equals(List.of(2, 3, 4)));
    assertThat(first.state().existingTopic("orders").partitions())
        .allSatisfy(at -> assertThat(at.inSync()).containsExactlyInAnyOrder(2, 3, 4));
    cluster.host(2).kill();
    cluster.await(first.catalog.createTopic("with-its-vote", 1, Map.of()));
  }

  @Test
  void aWipedFounderThatReachesNoMemberWaitsAndIsThenRefused() {
    var first = cluster.grow(3).host(1);
    cluster.running().forEach(CatalogCluster.Host::kill);
    first.wipe();
    first.settings = AWAIT_SEEDS;
    cluster.host(2).wipe();
    cluster.host(2).launch(false);

    var started = first.launch(true).catalog.started();
    cluster.scheduler.advance(Duration.ofMinutes(2));
    assertThat(started.toCompletableFuture()).isNotDone();

    cluster.host(3).launch(false);
    cluster.assertFails(started, CONFLICT, "told to found", "already belongs");
  }

  @Property(tries = 10, seed = "3")
  void aFounderThatAwaitsItsSeedsFoundsWhenTheLastHasStarted(@ForAll long seed) {
    var fresh = new CatalogCluster(seed);
    fresh.host(1).settings = AWAIT_SEEDS;
    for (int number = 1; number <= 3; number++) {
      fresh.scheduler.advance(Duration.ofMillis(fresh.scheduler.random().nextInt(60_000)));
      fresh.host(number).launch(number == 1);
    }

    var founded = fresh.host(1).catalog.started().toCompletableFuture();
    assertThat(fresh.until("it founds", founded::isDone)).isLessThan(Duration.ofSeconds(5));
    assertThat(fresh.running())
        .extracting(CatalogCluster.Host::id)
        .containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void foundIsIgnoredOnceTheDirectoryIsAMembers() {
    cluster.grow(3).host(1).kill();

    assertThat(cluster.await(cluster.host(1).launch(true).catalog.started()))
        .isEqualTo(new NodeSession(1, 2));
    assertThat(cluster.host(1).state().nodes()).hasSize(3);
  }

  @Test
  void aLoneDirectoryGrowsIntoAClusterButNeverJoinsOne() {
    var first = cluster.host(1);
    var orders = cluster.await(openAlone(first).createTopic("orders", 6, Map.of()));
    first.kill();
    assertRefusedUntouched(first, false, "lone node", "--found");

    cluster.grow(3).scheduler.advance(Duration.ofSeconds(5));

    var state = cluster.host(3).state();
    assertThat(state.existingTopic("orders").id()).isEqualTo(orders.id());
    assertThat(state.topics())
        .hasSize(2)
        .flatExtracting(TopicInfo::partitions)
        .allMatch(at -> at.inSync().size() == 3 && at.minInSync() == 2);
    assertThat(state.existingTopic("orders").partitions())
        .extracting(PartitionInfo::leader)
        .containsExactlyInAnyOrder(1, 1, 2, 2, 3, 3);
  }

  @Test
  void aLoneNodesLateSnapshotDoesNotKeepNewVotersOut() {
    var first = cluster.host(1);
    var alone = openAlone(first);
    for (int shape = 0; shape < 950; shape++) {
      cluster.await(alone.registerShape(shape, shape == 949 ? "x".repeat(60_000) : "x"));
    }
    cluster.scheduler.settle();
    first.kill();
    cluster.grow(1);
    for (int shape = 950; shape < 1_050; shape++) {
      cluster.await(first.catalog.registerShape(shape, "x"));
    }

    cluster.grow(3);

    first.kill();
    cluster.await(cluster.host(2).catalog.createTopic("orders", 1, Map.of()));
    assertThat(cluster.host(2).state().shapes()).hasSize(1_050);
  }

  @Test
  void aMembersDirectoryIsRefusedAloneWhetherOrNotItVotes() throws IOException {
    for (var host : cluster.grow(2).running()) {
      host.kill();
      long steps = host.storage.steps();

      cluster.assertFails(openAlone(host).started(), CONFLICT, "cluster's member");
      var folder = host.storage.folder(RaftCatalog.FOLDER);
      assertThat(StoredCatalog.verify(folder, true).damage()).isEmpty();
      assertThat(catchThrowableOfType(Fault.class, () -> StoredCatalog.repair(folder, true)))
          .hasMessageContaining("cluster's member");

      assertThat(host.storage.steps()).isEqualTo(steps);
    }
  }

  @Test
  void aDirectoryOfAnotherClusterIsRefused() {
    var stranger = cluster.grow(3).host(9);
    stranger.seeds = List.of();
    cluster.await(stranger.launch(true).catalog.started());
    stranger.kill();
    stranger.seeds = List.of(address(1), address(2));

    assertRefusedUntouched(stranger, false, "another cluster");

    assertThat(cluster.host(1).state().nodes()).hasSize(3);
  }

  @Test
  void anOldCopyOfAMembersDirectoryIsRefused() throws IOException {
    var host = cluster.grow(4).host(4);
    host.kill();
    var folder = host.storage.folder(RaftCatalog.FOLDER);
    byte[] backup = folder.read(MAIN).orElseThrow();
    host.start();
    host.kill();
    folder.replace(MAIN, backup);
    folder.replace(MIRROR, backup);

    cluster.assertFails(host.launch(false).catalog.started(), CONFLICT, "old backup");
  }

  @Test
  void aRemovedNodeCannotComeBack() {
    var gone = cluster.grow(4).host(3);
    var other = cluster.host(2);
    cluster.assertFails(other.catalog.removeNode(3, false), CONFLICT, "is running");
    gone.kill();
    cluster.until("it is missed", () -> !other.state().node(3).orElseThrow().up());
    cluster.await(other.catalog.removeNode(3, false));

    cluster.assertFails(gone.launch(false).catalog.started(), CONFLICT, "node 3", "removed");

    cluster.until("another votes", () -> CatalogCluster.voters(other).equals(List.of(1, 2, 4)));
  }

  @Test
  void aWholeClusterRestartsAtNewAddresses() {
    cluster.grow(3).await(cluster.host(1).catalog.createTopic("orders", 3, Map.of()));
    cluster.running().forEach(CatalogCluster.Host::kill);

    for (int number = 1; number <= 3; number++) {
      var moved = cluster.host(10 + number);
      moved.storage = cluster.host(number).storage;
      moved.seeds = List.of(address(11), address(12), address(13));
      moved.launch(false);
    }

    assertThat(cluster.running()).extracting(CatalogCluster.Host::id).containsExactly(1, 2, 3);
    cluster.until(
        "all are in sync",
        () ->
            cluster.host(11).state().existingTopic("orders").partitions().stream()
                .allMatch(at -> at.inSync().size() == 3));
  }
}
