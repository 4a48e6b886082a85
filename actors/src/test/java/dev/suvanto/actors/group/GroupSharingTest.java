package dev.suvanto.actors.group;

import static dev.suvanto.actors.group.SeededNode.GROUP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.PartitionActivity.Kind;
import dev.suvanto.actors.partition.LogPosition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Groups while nothing goes wrong. Time stands still unless a test moves it. */
class GroupSharingTest {
  private final SeededNode node = new SeededNode(1);
  private final List<PartitionId> orders = node.topic("orders", 6);
  private final PartitionId first = orders.get(0);

  @Test
  void aJoinMovesOnlyWhatMustMove() {
    var x = node.join("x", "orders");
    assertThat(x.owned).containsOnlyKeys(orders);
    var y = node.join("y", "orders");
    var before = List.of(Set.copyOf(x.owned.keySet()), Set.copyOf(y.owned.keySet()));
    var z = node.join("z", "orders");

    assertThat(x.owned.keySet()).hasSize(2).isSubsetOf(before.get(0));
    assertThat(y.owned.keySet()).hasSize(2).isSubsetOf(before.get(1));
    assertThat(z.owned).hasSize(2);
    assertThat(node.scheduler.clock().nowMs()).isZero();
  }

  @Test
  void aPartitionMovesOnlyAfterItsCommitAndRelease() {
    var x = node.join("x", "orders");
    x.slow = true;
    var y = node.join("y", "orders");
    node.advanceSeconds(30);
    assertThat(y.events).containsExactly(new MemberEvent.Assigned(Map.of()));
    var moving = x.owed.iterator().next();
    assertThat(node.describe().partitions())
        .filteredOn(row -> row.owner().orElseThrow().revoking())
        .hasSize(3);

    var commit = x.commit(moving, 7);
    x.release();
    node.settle();
    assertThat(commit).isCompleted();
    assertThat(y.owned).hasSize(3).containsEntry(moving, Optional.of(LogPosition.at(7)));
  }

  @Test
  void aFormerOwnerCannotCommitThoughItIsStillAMember() {
    var x = node.join("x", "orders");
    orders.forEach(partition -> x.commit(partition, 5));
    var y = node.join("y", "orders");
    var moved = y.owned.keySet().iterator().next();
    var kept = x.owned.keySet().iterator().next();
    node.await(y.commit(moved, 9));

    var both = Map.of(moved, LogPosition.at(5), kept, LogPosition.at(6));
    assertThat(node.refusal(x.membership.commit(both))).isEqualTo(Fault.Kind.FENCED);
    assertThat(node.committed(moved)).contains(9L);
    assertThat(node.committed(kept)).contains(6L);
  }

  @Test
  void aLeaveInTheMiddleOfAHandOverNeedsNoTimeOut() {
    var x = node.join("x", "orders");
    x.slow = true;
    var y = node.join("y", "orders");
    var z = new Probe(node.groups(), GROUP, "z", "orders");
    var left = y.leave();
    node.settle();
    assertThat(left).isCompleted();

    x.slow = false;
    x.release();
    node.settle();
    assertThat(List.of(x.owned.size(), z.owned.size())).containsExactly(3, 3);
    assertThat(node.scheduler.clock().nowMs()).isZero();
  }

  @Test
  void aRevokedPartitionReturnsToTheSameMemberAtItsCommit() {
    var x = node.join("x", "orders");
    x.slow = true;
    var y = node.join("y", "orders");
    var revoked = x.owed.iterator().next();
    node.await(y.leave());
    x.commit(revoked, 2);
    x.release();
    node.settle();
    assertThat(x.owned).hasSize(6).containsEntry(revoked, Optional.of(LogPosition.at(2)));
  }

  @Test
  void theLastCommitWinsEvenIfItGoesBackAndABurstSharesItsForces() {
    var x = node.join("x", "orders");
    long forces = node.storage.forces();
    var commits = IntStream.range(0, 500).mapToObj(i -> x.commit(first, 1_000 - i)).toList();
    node.await(x.leave());
    assertThat(commits).allSatisfy(commit -> assertThat(commit).isCompleted());
    assertThat(node.committed(first)).contains(501L);
    assertThat(node.storage.forces() - forces).isLessThan(50);
    assertThat(node.refusal(x.commit(first, 3))).isEqualTo(Fault.Kind.FENCED);
  }

  @Test
  void addedDeletedAndRemadeTopicsAreFollowed() {
    var x = node.join("x", "orders", "refunds");
    var y = node.join("y", "refunds");
    var refunds = node.topic("refunds", 2);
    assertThat(y.owned).containsOnlyKeys(refunds);
    node.await(node.node.catalog().addPartitions("refunds", 4, true));
    assertThat(y.owned).hasSize(4);

    node.await(y.commit(refunds.get(0), 9));
    node.await(node.node.catalog().deleteTopic("refunds"));
    assertThat(y.owned).isEmpty();
    assertThat(y.events).last().asString().contains("the topic was deleted");

    var remade = node.topic("refunds", 1);
    assertThat(y.owned).containsExactly(entry(remade.get(0), Optional.empty()));
    assertThat(x.owned).containsOnlyKeys(orders);
  }

  @Test
  void anIdleGroupWritesNothingForDaysAndItsPositionsNeverExpire() {
    var x = node.join("x", "orders");
    node.await(x.commit(first, 4));
    long steps = node.storage.steps();
    node.scheduler.advance(Duration.ofDays(3));
    assertThat(node.storage.steps()).isEqualTo(steps);
    assertThat(x.events).hasSize(1);

    node.await(x.leave());
    node.scheduler.advance(Duration.ofDays(3_650));
    node.powerCut();
    assertThat(node.join("y", "orders").owned).containsEntry(first, Optional.of(LogPosition.at(4)));
  }

  @Test
  void aDescriptionShowsMembersOwnersAndWhatTheyAreDoing() {
    var x = node.join("x", "orders");
    var stopped = new PartitionActivity(Kind.STOPPED, 0, 7, "bad record");
    x.membership.report(first, stopped);

    var status = node.describe();
    var id = status.members().get(0).id();
    assertThat(status.members())
        .containsExactly(new GroupStatus.Member(id, "x", List.of("orders"), orders));
    assertThat(status.partitions()).map(GroupStatus.Progress::partition).isEqualTo(orders);
    assertThat(status.partitions().get(0).owner())
        .contains(new GroupStatus.Owner(id, "x", false, false, stopped));
  }

  @Test
  void resetAndDeleteNeedAnEmptyGroupAndAreDurable() {
    var x = node.join("x", "orders");
    x.commit(orders.get(1), 8);
    var positions = Map.of(first, LogPosition.at(3));
    assertThat(node.refusal(node.groups().reset(GROUP, positions))).isEqualTo(Fault.Kind.CONFLICT);
    assertThat(node.refusal(node.groups().delete(GROUP))).isEqualTo(Fault.Kind.CONFLICT);

    node.await(x.leave());
    node.await(node.groups().reset(GROUP, positions));
    node.await(node.groups().reset("audit", positions));
    node.powerCut();
    assertThat(node.committed(first)).contains(3L);
    assertThat(node.committed(orders.get(1))).contains(8L);
    assertThat(node.await(node.groups().list())).containsExactly("audit", GROUP);

    node.await(node.groups().delete(GROUP));
    node.powerCut();
    assertThat(node.await(node.groups().list())).containsExactly("audit");
    assertThat(node.refusal(node.groups().describe(GROUP))).isEqualTo(Fault.Kind.NOT_FOUND);
    assertThat(node.refusal(node.groups().delete(GROUP))).isEqualTo(Fault.Kind.NOT_FOUND);
  }

  @Test
  void badInputIsRefusedAndMakesNoGroup() {
    var groups = node.groups();
    var missing = new PartitionId(first.topicId(), "orders", 6);
    assertThat(node.refusal(groups.reset(GROUP, Map.of(missing, LogPosition.at(0)))))
        .isEqualTo(Fault.Kind.NOT_FOUND);
    assertThat(node.refusal(groups.reset(GROUP, Map.of(first, LogPosition.at(-7)))))
        .isEqualTo(Fault.Kind.INVALID);
    assertThat(node.refusal(groups.describe("a\nb"))).isEqualTo(Fault.Kind.INVALID);
    assertThat(node.refusal(groups.reset("a b", Map.of()))).isEqualTo(Fault.Kind.INVALID);
    assertThat(List.of(node.join("", "orders"), node.join("x"), node.join("x", "no/topic")))
        .allSatisfy(
            member -> assertThat(member.failure.map(Fault::kind)).contains(Fault.Kind.INVALID));
    assertThat(node.await(groups.list())).isEmpty();

    var second = Duration.ofSeconds(1);
    assertThatThrownBy(
            () ->
                new GroupSettings(
                    second,
                    second,
                    second,
                    GroupSettings.of(ConfigFactory.defaultReference()).kafka()))
        .hasMessageContaining("would evict healthy members");
  }

  @Test
  void aThousandGroupsAreIndependent() {
    var members =
        IntStream.range(0, 1_000)
            .mapToObj(i -> new Probe(node.groups(), "group-" + i, "x", "orders"))
            .toList();
    node.settle();
    IntStream.range(0, 1_000).forEach(i -> members.get(i).commit(first, i));
    node.settle();
    node.powerCut();

    assertThat(node.await(node.groups().list())).hasSize(1_000);
    for (int i = 0; i < 1_000; i++) {
      assertThat(node.await(node.groups().describe("group-" + i)).partitions().get(0).committed())
          .contains(LogPosition.at(i));
    }
  }

  @Test
  void aHundredMembersShareAThousandPartitionsAndALeaveMovesOnlyItsOwn() {
    node.topic("clicks", 1_000);
    var members = IntStream.range(0, 100).mapToObj(i -> node.join("m" + i, "clicks")).toList();
    assertThat(members).allSatisfy(member -> assertThat(member.owned).hasSize(10));

    members.forEach(member -> member.events.clear());
    node.await(members.get(0).leave());
    assertThat(members.stream().flatMap(member -> member.events.stream()))
        .hasSize(10)
        .allMatch(MemberEvent.Assigned.class::isInstance);
  }
}
