package dev.suvanto.actors.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** Positions in transactions, with the test as the transactions' coordinator. */
class StagingTest {
  private static final String GROUP = SeededNode.GROUP;
  private static final Transactor FIRST = new Transactor("first", 1, (short) 3);
  private static final Transactor SECOND = new Transactor("second", 2, (short) 0);

  private final SeededNode node = new SeededNode(1);
  private final List<PartitionId> orders = node.topic("orders", 2);
  private final PartitionId partition = orders.get(0);

  @Test
  void aStagedPositionCountsOnlyOnceCommittedAndARepeatChangesNothing() {
    var x = node.join("x", "orders");
    node.await(stage(x.membership.claim(), FIRST, 7));
    assertThat(node.committed(partition)).isEmpty();
    assertThat(undecided()).containsExactly(partition);

    node.await(settle(FIRST, true));
    assertThat(node.committed(partition)).contains(7L);
    node.await(x.commit(partition, 9));
    node.await(settle(FIRST, true));
    node.await(settle(FIRST, false));
    assertThat(node.committed(partition)).contains(9L);
    assertThat(undecided()).isEmpty();
  }

  @Test
  void aStagedPositionAndItsFencesOutliveASnapshotAndAPowerCut() {
    node.await(stage(Claim.none(GROUP), FIRST, 7));
    node.await(node.groups().settle(GROUP, SECOND.producerId(), (short) 1, false, 5));
    node.fillJournal(partition);
    node.powerCut();
    assertThat(node.refusal(stage(Claim.none(GROUP), SECOND, 8))).isEqualTo(Fault.Kind.FENCED);
    assertThat(node.refusal(settle(SECOND, true))).isEqualTo(Fault.Kind.FENCED);
    node.await(settle(FIRST, true));
    node.powerCut();
    assertThat(node.committed(partition)).contains(7L);
  }

  @Test
  void aNewOwnerWaitsForTheVerdictAndStartsFromIt() {
    for (boolean commit : List.of(false, true)) {
      var x = node.join("x", "orders");
      var by = commit ? FIRST : SECOND;
      node.await(x.commit(partition, 2));
      node.await(stage(x.membership.claim(), by, 7));
      node.await(x.leave());
      node.powerCut();
      ((GroupService) node.groups())
          .consult((any, group) -> CompletableFuture.completedStage(true));
      var y = node.join("y", "orders");
      node.advanceSeconds(30);
      assertThat(y.owned).containsOnlyKeys(orders.get(1));

      node.await(settle(by, commit));
      assertThat(y.owned.get(partition)).contains(LogPosition.at(commit ? 7 : 2));
      node.await(y.leave());
    }
  }

  @Test
  void onlyThePresentHolderStages() {
    var unjoined = new Probe(node.groups(), GROUP, "x", "orders");
    var early = unjoined.membership.claim();
    node.settle();
    var held = unjoined.membership.claim();
    assertThat(node.refusal(stage(Claim.none(GROUP), FIRST, 7))).isEqualTo(Fault.Kind.FENCED);

    // The partitions go and come back, so only the grants' epochs tell the two holds apart.
    unjoined.membership.release(Set.copyOf(orders));
    node.settle();
    assertThat(node.refusal(stage(held, FIRST, 7))).isEqualTo(Fault.Kind.FENCED);
    node.await(unjoined.leave());
    assertThat(node.refusal(stage(early, FIRST, 7))).isEqualTo(Fault.Kind.FENCED);
    assertThat(undecided()).isEmpty();
  }

  @Test
  void theLatestPositionWinsInWhicheverOrderTransactionsEnd() {
    node.await(stage(Claim.none(GROUP), FIRST, 7));
    node.await(stage(Claim.none(GROUP), SECOND, 8));
    node.await(settle(SECOND, true));
    node.await(settle(FIRST, true));
    assertThat(node.committed(partition)).contains(8L);

    var x = node.join("x", "orders");
    node.await(stage(x.membership.claim(), FIRST, 12));
    node.await(x.commit(partition, 8));
    node.await(settle(FIRST, true));
    assertThat(node.committed(partition)).contains(8L);
  }

  @Test
  void aVerdictDropsEarlierEpochsAndLeavesLaterOnes() {
    var next = new Transactor("first", 1, (short) 4);
    node.await(stage(Claim.none(GROUP), next, 8));
    node.await(settle(FIRST, true));
    assertThat(undecided()).containsExactly(partition);
    node.await(settle(new Transactor("first", 1, (short) 5), true));
    assertThat(undecided()).isEmpty();
    assertThat(node.committed(partition)).isEmpty();
  }

  @Test
  void aPositionThatCameAfterItsVerdictIsSweptAndAnOpenOneIsNot() {
    ((GroupService) node.groups())
        .consult((by, group) -> CompletableFuture.completedStage(by.equals(SECOND)));
    node.await(settle(FIRST, false));
    node.await(stage(Claim.none(GROUP), FIRST, 7));
    node.await(
        node.groups().stage(Claim.none(GROUP), SECOND, Map.of(orders.get(1), LogPosition.at(1))));
    var x = node.join("x", "orders");
    node.advanceSeconds(5);
    assertThat(x.owned).containsExactly(Map.entry(partition, Optional.empty()));
    assertThat(undecided()).containsExactly(orders.get(1));
  }

  @Test
  void aSlowAnswerDoesNotSweepTheNextTransactionOfTheSameEpoch() {
    var answer = new CompletableFuture<Boolean>();
    ((GroupService) node.groups()).consult((by, group) -> answer);
    node.await(stage(Claim.none(GROUP), FIRST, 7));
    node.advanceSeconds(5);
    node.await(settle(FIRST, true));
    node.await(stage(Claim.none(GROUP), FIRST, 8));
    answer.complete(false);
    node.settle();
    node.await(settle(FIRST, true));
    assertThat(node.committed(partition)).contains(8L);
  }

  @Test
  void aGroupWithStagedPositionsIsNeitherResetNorDeleted() {
    node.await(stage(Claim.none(GROUP), FIRST, 7));
    assertThat(node.refusal(node.groups().delete(GROUP))).isEqualTo(Fault.Kind.CONFLICT);
    assertThat(node.refusal(node.groups().reset(GROUP, Map.of()))).isEqualTo(Fault.Kind.CONFLICT);
    node.await(settle(FIRST, false));
    node.await(node.groups().delete(GROUP));
    node.await(settle(FIRST, false));
    assertThat(node.await(node.groups().list())).isEmpty();
  }

  private CompletionStage<Void> stage(Claim claim, Transactor by, long offset) {
    return node.groups().stage(claim, by, Map.of(partition, LogPosition.at(offset)));
  }

  private CompletionStage<Void> settle(Transactor by, boolean commit) {
    return node.groups().settle(GROUP, by.producerId(), by.epoch(), commit, 0);
  }

  private Set<PartitionId> undecided() {
    return node.await(node.groups().positions(GROUP)).undecided();
  }
}
