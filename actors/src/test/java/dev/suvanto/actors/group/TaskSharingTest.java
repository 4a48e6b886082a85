package dev.suvanto.actors.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Tasks on one node. What needs several nodes is tested with whole engines. */
class TaskSharingTest {
  private static final TaskSet JOIN = new TaskSet("join", List.of("orders", "payments"), 1);
  private static final TaskSet COUNT = new TaskSet("count", List.of("clicks"), 0);

  private final SeededNode node = new SeededNode(1);
  private final List<PartitionId> orders = node.topic("orders", 4);
  private final List<PartitionId> payments = node.topic("payments", 4);

  @Test
  void eachSetIsSharedEvenlyAndEveryEventNamesWholeTasks() {
    node.topic("clicks", 4);
    var members = new ArrayList<Probe>();
    for (int count = 1; count <= 4; count++) {
      members.add(join(Set.of(), JOIN, COUNT));
      if (count == 2) {
        assertThat(members)
            .allSatisfy(member -> assertThat(indexes(member.owned.keySet(), "clicks")).hasSize(2));
      }
    }
    var spec = new TaskSpec(List.of(JOIN, COUNT), Set.of());
    for (var member : members) {
      assertThat(member.owned.keySet().stream().map(spec::taskOf).distinct()).hasSize(2);
      for (var event : member.events) {
        var named =
            event instanceof MemberEvent.Assigned assigned
                ? assigned.partitions().keySet()
                : ((MemberEvent.Revoke) event).partitions();
        assertThat(indexes(named, "orders")).isEqualTo(indexes(named, "payments"));
      }
    }
    assertThat(node.await(node.groups().placements(SeededNode.GROUP)).values())
        .hasSize(8)
        .allMatch(placement -> placement.owner().isPresent() && placement.standbys().isEmpty());
  }

  @Test
  void aTaskMovesOnlyWhenAllOfItIsReleasedAndDecided() {
    var x = join(Set.of(), JOIN);
    x.slow = true;
    var y = join(Set.of(new TaskId("join", 0), new TaskId("join", 1)), JOIN);
    assertThat(indexes(x.owed, "orders")).containsExactly(0, 1);
    var by = new Transactor("x", 1, (short) 0);
    node.await(
        node.groups().stage(x.membership.claim(), by, Map.of(payments.get(1), LogPosition.at(5))));
    x.membership.release(Set.of(orders.get(0), orders.get(1)));
    node.settle();
    assertThat(y.owned).isEmpty();

    x.release();
    node.settle();
    assertThat(y.owned).containsOnlyKeys(orders.get(0), payments.get(0));
    node.await(node.groups().settle(SeededNode.GROUP, 1, (short) 0, true, 0));
    assertThat(y.owned).hasSize(4).containsEntry(payments.get(1), Optional.of(LogPosition.at(5)));
  }

  @Test
  void aFreedTaskGoesToTheMemberWithACopyEvenAfterASnapshot() {
    var single = new TaskSet("single", List.of("totals"), 0);
    var totals = node.topic("totals", 1).get(0);
    var x = join(Set.of(), single);
    var cold = join(Set.of(), single);
    var warm = join(Set.of(new TaskId("single", 0)), single);
    assertThat(x.owned).containsOnlyKeys(totals);
    node.fillJournal(totals);
    node.storage.failForces(1);
    node.await(x.commit(totals, 1));
    node.await(x.leave());
    assertThat(warm.owned).containsOnlyKeys(totals);
    assertThat(cold.owned).isEmpty();
  }

  @Test
  void aSetWaitsForAllItsTopicsAndFollowsTheLargest() {
    var x = join(Set.of(), new TaskSet("join", List.of("orders", "refunds"), 0));
    assertThat(x.owned).isEmpty();
    node.topic("refunds", 6);
    assertThat(x.owned).hasSize(10);
    node.await(node.node.catalog().deleteTopic("refunds"));
    assertThat(x.owned).isEmpty();
  }

  @Test
  void aLaterDefinitionWaitsUntilTheEarlierOneHasLeft() {
    var old = join(Set.of(), new TaskSet("join", List.of("orders"), 0));
    var edited = join(Set.of(), JOIN);
    assertThat(old.owned).hasSize(4);
    assertThat(edited.owned).isEmpty();
    node.await(old.leave());
    assertThat(edited.owned).hasSize(8);
  }

  @Test
  void setsThatShareATopicAreRefused() {
    var x = join(Set.of(), JOIN, new TaskSet("again", List.of("orders"), 0));
    assertThat(x.failure.map(Fault::kind)).contains(Fault.Kind.INVALID);
  }

  private Probe join(Set<TaskId> warm, TaskSet... sets) {
    var spec = new MemberSpec("job", new TaskSpec(List.of(sets), warm), Probe.DEADLINE);
    var member = new Probe(node.groups(), SeededNode.GROUP, spec);
    node.settle();
    return member;
  }

  private static List<Integer> indexes(Set<PartitionId> partitions, String topic) {
    return partitions.stream()
        .filter(each -> each.topic().equals(topic))
        .map(PartitionId::index)
        .sorted()
        .toList();
  }
}
