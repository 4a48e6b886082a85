package dev.suvanto.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.NodeChange.Drain;
import dev.suvanto.actors.catalog.NodeInfo.State;
import dev.suvanto.actors.catalog.ReplicaChange.AlterInSync;
import dev.suvanto.actors.catalog.ReplicaChange.ReportLog;
import dev.suvanto.actors.catalog.ReplicaChange.ReportLost;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * Runs the rules against a model of one partition's logs, in which a record is its writer's epoch.
 * Whatever happens within the durability's promise, every leader holds all that was acknowledged.
 */
class ElectionSafetyTest {
  private static final class World {
    final Ledger ledger = new Ledger().join(4);
    final SplittableRandom random;
    final boolean memory;
    final Map<Integer, List<Integer>> logs = new HashMap<>();
    List<Integer> acknowledged = List.of();

    World(long seed) {
      random = new SplittableRandom(seed);
      memory = random.nextBoolean();
      var replicas = Integer.toString(random.nextInt(2, 5));
      ledger.create("t", 1, Map.of("durability", memory ? "memory" : "disk", "replicas", replicas));
    }

    TopicInfo topic() {
      return ledger.state.existingTopic("t");
    }

    PartitionInfo partition() {
      return topic().partitions().get(0);
    }

    List<Integer> log(int node) {
      return logs.computeIfAbsent(node, empty -> new ArrayList<>());
    }

    boolean holds(int node, List<Integer> prefix) {
      return log(node).size() >= prefix.size()
          && log(node).subList(0, prefix.size()).equals(prefix);
    }

    /** Whether this node's loss would still leave another that is known to hold the records. */
    boolean isSpare(int node) {
      return Stream.of(partition().inSync(), partition().electable(), partition().uncertain())
          .flatMap(List::stream)
          .anyMatch(other -> other != node && holds(other, acknowledged));
    }

    void step() {
      var nodes = List.copyOf(ledger.state.nodes());
      var node = nodes.get(random.nextInt(nodes.size()));
      int id = node.id();
      switch (random.nextInt(20)) {
        case 0, 1 -> ledger.mark(id, State.UNREACHABLE);
        case 2 -> ledger.mark(id, State.STOPPING);
        case 3, 4 -> ledger.mark(id, State.UP);
        case 5, 6 -> ledger.restart(id, random.nextBoolean());
        case 7 -> lose(id);
        case 8 -> drain(node);
        case 9 -> ledger.plan();
        case 10, 11, 12 -> write();
        default -> follow(node);
      }
      logs.keySet().retainAll(partition().replicas());
      acknowledge();
    }

    void lose(int node) {
      if (!isSpare(node)) {
        return;
      }
      int kind = random.nextInt(3);
      if (kind == 0) {
        ledger.wipe(node);
      } else if (kind == 1) {
        log(node).clear();
        ledger.apply(new ReportLost(node, topic().id(), 0));
      } else if (memory) {
        log(node).subList(random.nextInt(log(node).size() + 1), log(node).size()).clear();
        ledger.restart(node, false);
      }
    }

    void drain(NodeInfo node) {
      if (node.draining()
          || ledger.state.storageNodes().size() > topic().settings().nodesNeeded()) {
        ledger.apply(new Drain(node.id(), !node.draining()));
      }
    }

    void write() {
      if (partition().hasLeader()) {
        log(partition().leader()).add(partition().leaderEpoch());
      }
    }

    void follow(NodeInfo node) {
      var at = partition();
      int id = node.id();
      if (node.up() && at.awaitsLogOf(id)) {
        var log = log(id);
        int last = log.isEmpty() ? -1 : log.get(log.size() - 1);
        var summary =
            LogSummary.of(id, last, epoch -> log.stream().filter(of -> of <= epoch).count());
        ledger.apply(new ReportLog(node.session(), topic().id(), 0, at.leaderEpoch(), summary));
      } else if (node.up() && at.hasLeader() && at.replicas().contains(id) && at.leader() != id) {
        logs.put(id, new ArrayList<>(log(at.leader())));
        var inSync =
            Stream.concat(at.inSync().stream(), Stream.of(id))
                .distinct()
                .map(member -> ledger.node(member).session());
        var change =
            new InSyncChange(
                topic().id(), 0, at.leaderEpoch(), at.partitionEpoch(), inSync.toList());
        ledger.apply(new AlterInSync(ledger.node(at.leader()).session(), List.of(change)));
      }
    }

    void acknowledge() {
      var at = partition();
      Stream.concat(at.inSync().stream(), at.electable().stream())
          .forEach(node -> assertThat(holds(node, acknowledged)).as("%s of %s", node, at).isTrue());
      if (at.hasLeader() && at.inSync().size() >= at.minInSync()) {
        var log = log(at.leader());
        for (int end = acknowledged.size() + 1; end <= log.size(); end++) {
          var prefix = List.copyOf(log.subList(0, end));
          if (at.inSync().stream().allMatch(node -> holds(node, prefix))) {
            acknowledged = prefix;
          }
        }
      }
    }
  }

  @Property(tries = 400, seed = "1")
  void noLeaderLacksAnAcknowledgedRecordAndOneIsFoundOnceAllAreBack(@ForAll long seed) {
    var world = new World(seed);
    for (int step = 0; step < 200; step++) {
      world.step();
    }

    world.ledger.state.nodes().forEach(node -> world.ledger.restart(node.id(), true));
    for (int round = 0; round < 2; round++) {
      world.ledger.state.nodes().forEach(world::follow);
    }
    world.acknowledge();
    assertThat(world.partition().hasLeader()).isTrue();
    assertThat(world.partition().inSync()).isEqualTo(world.partition().replicas());
  }
}
