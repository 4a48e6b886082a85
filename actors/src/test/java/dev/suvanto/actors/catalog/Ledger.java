package dev.suvanto.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.Change.CreateTopic;
import dev.suvanto.actors.catalog.NodeChange.Mark;
import dev.suvanto.actors.catalog.NodeChange.Register;
import dev.suvanto.actors.catalog.NodeInfo.State;
import dev.suvanto.actors.catalog.ReplicaChange.AlterInSync;
import dev.suvanto.actors.catalog.ReplicaChange.Reassign;
import dev.suvanto.actors.network.NodeAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The production rules on a bare state, with no Raft or network, and time counted in rounds. */
final class Ledger {
  static final int MOVES_PER_NODE = 16;

  CatalogState state = CatalogState.EMPTY;

  /** Replicas added by all rounds so far. */
  int copies;

  /** The most replicas that one node has had catching up at the end of a round's planning. */
  int mostReceiving;

  private int identities;

  /** Applies a change as a voter would, from its bytes. */
  void apply(Change change) {
    var sent = new Proposal(new Proposal.Id(new UUID(0, 0), 0, 0), List.of(change));
    state = Proposal.decode(sent.encode()).changes().get(0).applyTo(state);
  }

  Ledger join(int count, String... racks) {
    for (int i = 0; i < count; i++) {
      int number = ++identities;
      var rack = racks.length == 0 ? "" : racks[i % racks.length];
      register(new UUID(1, number), 0, 0, Optional.of(CatalogCluster.address(number)), rack);
    }
    return this;
  }

  void restart(int id, boolean clean) {
    var node = node(id);
    register(node.identity(), id, clean ? node.incarnation() : 0, node.address(), node.rack());
  }

  /** Gives the id of the node that takes its place. */
  int wipe(int id) {
    register(new UUID(1, ++identities), 0, 0, node(id).address(), node(id).rack());
    return state.lastNodeId();
  }

  private void register(
      UUID identity, int lastId, long clean, Optional<NodeAddress> address, String rack) {
    apply(new Register(identity, new UUID(7, 7), lastId, clean, address, rack, true));
  }

  NodeInfo node(int id) {
    return state.node(id).orElseThrow();
  }

  void mark(int id, State to) {
    apply(new Mark(node(id).session(), to));
  }

  Ledger create(String name, int partitions, Map<String, String> settings) {
    apply(
        new CreateTopic(name, partitions, TopicSettings.of(settings), Change.IfPresent.REFUSE, 1));
    return this;
  }

  Stream<PartitionInfo> partitions() {
    return state.topics().stream().flatMap(topic -> topic.partitions().stream());
  }

  /** Over the nodes that are to keep replicas. */
  IntSummaryStatistics spread(ToIntFunction<NodeLoad> count) {
    return state.storageNodes().stream()
        .map(node -> state.load(node.id()))
        .mapToInt(count)
        .summaryStatistics();
  }

  /** Plans a round, and says whether it had any move. */
  boolean plan() {
    var up =
        state.nodes().stream().filter(NodeInfo::up).map(NodeInfo::id).collect(Collectors.toSet());
    var moves = Balancer.plan(state, up, MOVES_PER_NODE);
    for (var move : moves) {
      var before = state.topic(move.topicId()).orElseThrow().partitions().get(move.index());
      copies +=
          (int) move.target().stream().filter(node -> !before.replicas().contains(node)).count();
    }
    apply(new Reassign(moves));
    return !moves.isEmpty();
  }

  /** Every replica that is up catches up. Says whether there was any. */
  boolean catchUp() {
    var byLeader = new TreeMap<Integer, List<InSyncChange>>();
    var receiving = new HashMap<Integer, Integer>();
    for (var topic : state.topics()) {
      for (int index = 0; index < topic.partitions().size(); index++) {
        var partition = topic.partitions().get(index);
        var change = Replicas.catchingUp(state, topic, index).orElse(null);
        if (change != null) {
          byLeader.computeIfAbsent(partition.leader(), leader -> new ArrayList<>()).add(change);
          change.inSync().stream()
              .filter(member -> !partition.inSync().contains(member.nodeId()))
              .forEach(
                  member ->
                      mostReceiving =
                          Math.max(
                              mostReceiving, receiving.merge(member.nodeId(), 1, Integer::sum)));
        }
      }
    }
    byLeader.forEach((leader, changes) -> apply(new AlterInSync(node(leader).session(), changes)));
    return !byLeader.isEmpty();
  }

  /** Runs rounds until nothing moves, counting afresh, and says how many it took. */
  int settle() {
    catchUp();
    copies = 0;
    mostReceiving = 0;
    int rounds = 0;
    for (boolean moved = plan(); catchUp() || moved; moved = plan()) {
      assertThat(++rounds).as("rounds of moves").isLessThan(2_000);
    }
    return rounds;
  }
}
