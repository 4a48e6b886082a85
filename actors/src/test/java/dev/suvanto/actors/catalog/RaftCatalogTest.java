package dev.suvanto.actors.catalog;

import static dev.suvanto.actors.fault.Fault.Kind.ALREADY_EXISTS;
import static dev.suvanto.actors.fault.Fault.Kind.CLOSED;
import static dev.suvanto.actors.fault.Fault.Kind.CONFLICT;
import static dev.suvanto.actors.fault.Fault.Kind.DAMAGED;
import static dev.suvanto.actors.fault.Fault.Kind.INVALID;
import static dev.suvanto.actors.fault.Fault.Kind.NOT_FOUND;
import static dev.suvanto.actors.fault.Fault.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigValueFactory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RaftCatalogTest {
  private final SimulatedCatalog node = SimulatedCatalog.running(1);

  @Test
  void aStartTakesNoTimeAndFewForcesAndLeavesNoTimer() {
    assertThat(node.storage.forces()).as("two names and two files").isEqualTo(4);

    node.restart();
    node.scheduler.settle();

    assertThat(node.storage.forces()).isEqualTo(6);
    assertThat(node.scheduler.clock().nowMs()).isZero();
    assertThat(node.scheduler.clock().fireNext(Long.MAX_VALUE)).isFalse();
  }

  @Test
  void everyStartRaisesEveryEpochAndKeepsTheIdentities() {
    var before = node.create("orders", 3);
    var cluster = node.catalog.state().clusterId();

    assertThat(node.restart()).isEqualTo(new NodeSession(1, 2));
    assertThat(node.powerCut()).isEqualTo(new NodeSession(1, 3));

    assertThat(node.catalog.state().clusterId()).isEqualTo(cluster);
    assertThat(node.topic("orders").id()).isEqualTo(before.id());
    assertThat(node.topic("orders").partitions())
        .hasSize(3)
        .containsOnly(
            new PartitionInfo(
                1,
                2,
                2,
                1,
                List.of(1),
                List.of(1),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                false));
    assertThat(node.topic("__own").partitions().get(1).leaderEpoch()).isEqualTo(2);
  }

  @Test
  void callsMadeBeforeTheStartTakeEffectInOrder() {
    node.kill();
    node.launch();
    var catalog = node.catalog;

    var first = catalog.createTopic("a", 1, Map.of());
    var again = catalog.createTopic("a", 1, Map.of());
    var deleted = catalog.deleteTopic("a");
    var missing = catalog.alterTopic("a", Map.of("flush.ms", "1"), Set.of());
    var second = catalog.ensureTopic("a", 2, Map.of());

    assertThat(catalog.state().topics()).isEmpty();
    assertThat(node.await(second).id()).isNotEqualTo(node.await(first).id());
    node.await(deleted);
    node.assertFails(again, ALREADY_EXISTS, "'a'");
    node.assertFails(missing, NOT_FOUND, "'a'");
  }

  @Test
  void callsThatWaitTogetherShareAForce() {
    long forces = node.storage.forces();

    var created =
        IntStream.range(0, 200)
            .mapToObj(i -> node.catalog.createTopic("t" + i, 1, Map.of()))
            .toList();
    created.forEach(node::await);

    assertThat(node.names()).hasSize(200);
    assertThat(node.storage.forces() - forces).isEqualTo(1);
  }

  @Test
  void ensuringAnExistingTopicComparesAtOnceAndWritesNothing() {
    var topic = node.await(node.catalog.createTopic("a", 2, Map.of("flush.ms", "5")));
    long steps = node.storage.steps();

    assertThat(node.catalog.ensureTopic("a", 1, Map.of("durability", "DISK")))
        .isCompletedWithValue(topic);
    node.assertFails(node.catalog.ensureTopic("a", 3, Map.of()), CONFLICT, "has 2", "3 were");
    node.assertFails(
        node.catalog.ensureTopic("a", 2, Map.of("flush.ms", "6")), CONFLICT, "flush.ms=5", "6");
    assertThat(node.storage.steps()).isEqualTo(steps);
  }

  @Test
  void ensuringDoesNotOvertakeADeletion() {
    var old = node.create("a", 1);

    var deleted = node.catalog.deleteTopic("a");
    var ensured = node.await(node.catalog.ensureTopic("a", 1, Map.of()));

    assertThat(deleted).isCompleted();
    assertThat(ensured.id()).isNotEqualTo(old.id());
  }

  @Test
  void anAlterationIsAllOrNothing() {
    node.await(node.catalog.createTopic("a", 1, Map.of("retention.ms", "5")));
    var compact = Map.of("cleanup.policy", "compact");

    node.assertFails(node.catalog.alterTopic("a", compact, Set.of()), INVALID, "retention.ms");
    node.assertFails(node.catalog.alterTopic("a", compact, Set.of("flush")), INVALID, "'flush'");
    node.assertFails(node.catalog.alterTopic("a", compact, compact.keySet()), INVALID, "both");
    assertThat(node.topic("a").settings().overrides()).isEqualTo(Map.of("retention.ms", "5"));

    node.await(node.catalog.alterTopic("a", compact, Set.of("retention.ms")));
    node.powerCut();
    assertThat(node.topic("a").settings().overrides()).isEqualTo(compact);
  }

  @Test
  void partitionsAreAddedOnlyByForceAndThatIsRemembered() {
    assertThat(node.create("a", 2).keysMoved()).isFalse();

    node.assertFails(node.catalog.addPartitions("a", 3, false), CONFLICT, "move keys");
    node.assertFails(node.catalog.addPartitions("a", 1, true), INVALID, "cannot shrink");
    assertThat(node.await(node.catalog.addPartitions("a", 2, true)).keysMoved()).isFalse();
    node.await(node.catalog.addPartitions("a", 3, true));
    node.await(node.catalog.alterTopic("a", Map.of("flush.ms", "1"), Set.of()));
    node.restart();

    assertThat(node.topic("a").partitions()).hasSize(3);
    assertThat(node.topic("a").keysMoved()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "..", "__mine", "a b", "../a", "ä", "a\u0000", "%s"})
  void aBadNameIsRefused(String name) {
    node.assertFails(node.catalog.createTopic(name, 1, Map.of()), INVALID, "'" + name + "'");
  }

  @Test
  void theEnginesOwnTopicsCannotBeTouched() {
    node.assertFails(node.catalog.deleteTopic("__own"), INVALID, "belongs to the engine");
    node.assertFails(node.catalog.addPartitions("__own", 9, true), INVALID, "belongs");
    node.assertFails(node.catalog.alterTopic("__own", Map.of(), Set.of()), INVALID, "belongs");
  }

  @Test
  void limitsAreExact() {
    node.create("x".repeat(249), 9_998);
    node.assertFails(node.catalog.createTopic("x".repeat(250), 1, Map.of()), INVALID, "250");
    node.assertFails(node.catalog.createTopic("a", 0, Map.of()), INVALID, "1 to 10000");
    node.assertFails(node.catalog.createTopic("a", 10_001, Map.of()), INVALID, "1 to 10000");
    node.assertFails(
        node.catalog.createTopic("a", 1, Map.of("replicas", "2")), INVALID, "1 is registered");
    for (int i = 0; i < 19; i++) {
      node.create("t" + i, 10_000);
    }

    node.assertFails(node.catalog.createTopic("a", 1, Map.of()), INVALID, "limit is 200000");
    node.await(node.catalog.deleteTopic("t0"));
    assertThat(node.create("a", 1).partitions()).hasSize(1);
  }

  @Test
  void aShapeIsStoredOnceAndNeverReplaced() {
    node.await(node.catalog.registerShape(7, "P\n id: ä"));
    long steps = node.storage.steps();

    node.await(node.catalog.registerShape(7, "P\n id: ä"));
    node.assertFails(node.catalog.registerShape(7, "Q"), CONFLICT, "0000000000000007");
    node.assertFails(node.catalog.registerShape(8, "x".repeat(65_537)), INVALID, "65536");

    assertThat(node.storage.steps()).isEqualTo(steps);
    node.powerCut();
    assertThat(node.catalog.state().shape(7)).contains("P\n id: ä");
  }

  @Test
  void producerIdsAreNeverGivenTwice() {
    var ids = new HashSet<Long>();
    for (int life = 0; life < 3; life++) {
      var asked = IntStream.range(0, 2_500).mapToObj(i -> node.catalog.newProducerId()).toList();
      asked.forEach(id -> ids.add(node.await(id)));
      node.powerCut();
    }

    assertThat(ids).hasSize(7_500);
  }

  @Test
  void anEpochRisesOnceForOneReason() {
    var partition = node.create("a", 2).partition(1);

    assertThat(node.await(node.catalog.raiseEpoch(partition, 0))).isEqualTo(1);
    assertThat(node.await(node.catalog.raiseEpoch(partition, 0))).isEqualTo(1);
    assertThat(node.topic("a").partitions().get(0).leaderEpoch()).isZero();

    node.await(node.catalog.deleteTopic("a"));
    node.create("a", 2);
    node.assertFails(node.catalog.raiseEpoch(partition, 0), NOT_FOUND, "deleted");
  }

  @Test
  void aWatcherSeesEachStateAndWhatChangedInIt() {
    var seen = new ArrayList<CatalogState>();
    var watch = node.catalog.watch(seen::add);

    var a = node.catalog.createTopic("a", 1, Map.of());
    var b = node.create("b", 1);
    node.await(node.catalog.deleteTopic("a"));
    watch.cancel();
    node.create("c", 1);

    var gone = node.await(a).id();
    assertThat(seen).hasSize(4);
    assertThat(seen.get(0).changedSince(CatalogState.EMPTY))
        .containsExactly(node.topic("__own").id());
    assertThat(seen.get(2).changedSince(seen.get(1))).containsExactly(b.id());
    assertThat(seen.get(3).changedSince(seen.get(2))).containsExactly(gone);
    assertThat(seen.get(3).changedSince(seen.get(1))).containsExactly(gone, b.id());
  }

  @Test
  void itStartsOnlyBesideFoldersThatItMade() {
    var deleted = node.create("a", 1).partition(0).folder();
    node.await(node.catalog.deleteTopic("a"));
    var live = node.create("b", 1);
    var newer = SimulatedCatalog.running(1);
    newer.create("a", 1);
    newer.create("b", 1);
    var strangers =
        List.of(
            newer.create("c", 1).partition(0).folder(),
            SimulatedCatalog.running(2).create("a", 1).partition(0).folder(),
            live.partition(1).folder(),
            "my-notes");

    for (var stranger : strangers) {
      node.logFolders = List.of(deleted, stranger);
      node.kill();
      node.launch();
      node.assertFails(node.catalog.started(), DAMAGED, stranger, "untouched");
      assertThat(node.catalog.state().topics()).isEmpty();
    }

    node.logFolders = List.of(deleted, live.partition(0).folder());
    node.restart();
    assertThat(node.names()).containsExactly("b");
  }

  @Test
  void closingFinishesEarlierCallsAndRefusesLaterOnes() {
    CompletionStage<TopicInfo> earlier = node.catalog.createTopic("a", 1, Map.of());

    var closed = node.catalog.close();
    node.assertFails(node.catalog.createTopic("b", 1, Map.of()), CLOSED, "closed");
    node.await(closed);

    assertThat(earlier).isCompleted();
    node.assertFails(node.catalog.ensureTopic("a", 1, Map.of()), CLOSED, "closed");
    assertThat(node.storage.openFiles()).isZero();
  }

  @Test
  void theQueueOfCallsHasALimit() {
    node.config =
        node.config.withValue("suvanto.catalog.max-waiting", ConfigValueFactory.fromAnyRef(1));
    node.restart();

    var taken = node.catalog.createTopic("a", 1, Map.of());
    node.assertFails(node.catalog.createTopic("b", 1, Map.of()), UNAVAILABLE, "max-waiting");
    node.await(taken);
    node.create("b", 1);

    assertThat(node.names()).containsExactly("a", "b");
  }
}
