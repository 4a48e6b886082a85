package dev.suvanto.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.NodeChange.Drain;
import dev.suvanto.actors.catalog.NodeInfo.State;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BalancerTest {
  private static int width(IntSummaryStatistics counts) {
    return counts.getMax() - counts.getMin();
  }

  /** The most racks that the storage nodes allow this partition. */
  private static void assertSpread(Ledger ledger, PartitionInfo partition) {
    long racks = ledger.state.storageNodes().stream().map(NodeInfo::rack).distinct().count();
    assertThat(partition.replicas().stream().map(id -> ledger.node(id).rack()).distinct().count())
        .isEqualTo(Math.min(racks, partition.replicas().size()));
  }

  private static void change(Ledger ledger, SplittableRandom random, int step, int racks) {
    var nodes = ledger.state.storageNodes();
    int id = nodes.get(random.nextInt(nodes.size())).id();
    switch (random.nextInt(8)) {
      case 0, 1 -> ledger.join(1, "rack-" + random.nextInt(racks));
      case 2 -> ledger.create("t" + step, random.nextInt(1, 30), Map.of());
      case 3 -> ledger.mark(id, random.nextBoolean() ? State.UNREACHABLE : State.UP);
      case 4 -> {
        var replicas = Integer.toString(random.nextInt(1, Math.min(nodes.size(), 3) + 1));
        ledger.apply(new Change.AlterTopic("first", Map.of("replicas", replicas), Set.of()));
      }
      case 5 -> ledger.apply(new Drain(id, nodes.size() > 3));
      case 6 -> ledger.catchUp();
      default -> ledger.plan();
    }
  }

  @Property(tries = 200, seed = "1")
  void whateverCameBeforeTheMovingEndsWithEveryReplicaInItsPlace(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    int racks = random.nextInt(1, 5);
    var ledger = new Ledger().join(1, "rack-0").create("first", 12, Map.of());
    for (int step = 0; step < 40; step++) {
      change(ledger, random, step, racks);
    }
    ledger.state.nodes().forEach(node -> ledger.mark(node.id(), State.UP));

    ledger.settle();

    var storage = ledger.state.storageNodes().stream().map(NodeInfo::id).toList();
    for (var topic : ledger.state.topics()) {
      for (var partition : topic.partitions()) {
        assertThat(partition.inSync())
            .isEqualTo(partition.replicas())
            .hasSize(topic.settings().replicasAmong(storage.size()))
            .isSubsetOf(storage)
            .startsWith(partition.leader());
        assertSpread(ledger, partition);
      }
    }
    for (int node : storage) {
      assertThat(ledger.state.load(node).replicas())
          .isEqualTo(ledger.partitions().filter(at -> at.replicas().contains(node)).count());
    }
    for (int rack = 0; rack < racks; rack++) {
      var name = "rack-" + rack;
      var loads =
          storage.stream()
              .filter(id -> ledger.node(id).rack().equals(name))
              .mapToInt(id -> ledger.state.load(id).replicas())
              .summaryStatistics();
      assertThat(loads.getCount() == 0 ? 0 : width(loads)).as(name).isLessThanOrEqualTo(3);
    }
  }

  @Property(tries = 50, seed = "2")
  void aNewTopicInAnEvenClusterNeedsNoCopying(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    var ledger = new Ledger().join(random.nextInt(1, 12));
    for (int topic = 0; topic < 5; topic++) {
      ledger.create("t" + topic, random.nextInt(1, 40), Map.of()).settle();

      assertThat(ledger.copies).isZero();
      assertThat(width(ledger.spread(NodeLoad::replicas))).isLessThanOrEqualTo(1);
    }
  }

  @Test
  void aFourthNodeGetsItsShareOfEachTopicAndNothingElseMoves() {
    var ledger = new Ledger().join(3).create("busy", 8, Map.of()).create("wide", 200, Map.of());

    ledger.join(1).settle();

    assertThat(ledger.copies).isEqualTo(208 * 3 / 4);
    assertThat(ledger.mostReceiving).isEqualTo(Ledger.MOVES_PER_NODE);
    var busy = ledger.state.existingTopic("busy").partitions();
    assertThat(busy).filteredOn(at -> at.replicas().contains(4)).hasSize(6);
    assertThat(busy)
        .extracting(PartitionInfo::leader)
        .containsExactlyInAnyOrder(1, 1, 2, 2, 3, 3, 4, 4);
  }

  @Test
  void aReplicaGoesOnlyOnceItsSuccessorIsInSyncAndStaysIfThatFails() {
    var ledger = new Ledger().join(3).create("t", 4, Map.of()).join(1);

    ledger.plan();
    assertThat(ledger.state.load(4).replicas()).isEqualTo(3);
    assertThat(ledger.partitions())
        .allSatisfy(at -> assertThat(at.inSync()).containsExactlyInAnyOrder(1, 2, 3));

    ledger.mark(4, State.UNREACHABLE);
    ledger.settle();
    assertThat(ledger.partitions())
        .allSatisfy(at -> assertThat(at.replicas()).containsExactlyInAnyOrder(1, 2, 3));
  }

  @Test
  void anUnreachableNodeStillCountsAndKeepsItsReplicas() {
    var ledger = new Ledger().join(1).create("old", 2, Map.of()).join(2);
    ledger.mark(3, State.UNREACHABLE);

    ledger.create("new", 2, Map.of()).settle();

    assertThat(ledger.partitions())
        .allMatch(
            at -> at.replicas().size() == 3 && at.minInSync() == 2 && at.inSync().size() == 2);
  }
}
