package dev.suvanto.reading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.CommitMode;
import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.Start;
import dev.suvanto.Subscription;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.group.Claim;
import dev.suvanto.actors.group.Transactor;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.transaction.Participants;
import dev.suvanto.actors.transaction.Terms;
import dev.suvanto.admin.GroupDescription.Partition;
import dev.suvanto.admin.GroupDescription.State;
import dev.suvanto.admin.GroupSummary;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a description says that a partition is waiting on, cause by cause. */
class WaitsTest {
  private static final Duration LONG = Duration.ofSeconds(20);

  private final Shop shop = new Shop(2);

  private Partition row(int partition) {
    return shop.describe().partitions().get(partition);
  }

  private Partition assertStuck(int partition, State state, String... words) {
    var row = row(partition);
    assertThat(row.state()).as(row.waitingOn()).isEqualTo(state);
    assertThat(row.stuck()).as(row.waitingOn()).isTrue();
    assertThat(row.waitingOn()).contains(words);
    return row;
  }

  private void assertCalm(int partition, State state) {
    var row = row(partition);
    assertThat(row.state()).as(row.waitingOn()).isEqualTo(state);
    assertThat(row.stuck()).as(row.waitingOn()).isFalse();
  }

  private Instant now() {
    return Instant.ofEpochMilli(shop.sim.context().stage().clock().nowMs());
  }

  private Subscription hangOn(int value) {
    return shop.group()
        .member("slow")
        .forEachAsync(
            entry ->
                Integer.valueOf(value).equals(entry.value())
                    ? new CompletableFuture<>()
                    : CompletableFuture.completedFuture("done"));
  }

  @Test
  void caughtUpWithItsLastProgress() {
    shop.group().forEach(entry -> {});
    shop.sim.advance(LONG);
    var sent = now();
    shop.send(0, 0, 3);
    shop.sim.advance(LONG);

    assertCalm(0, State.CAUGHT_UP);
    assertThat(row(0).lastProgress().orElseThrow()).isBetween(sent, sent.plusSeconds(2));

    shop.sim.crash();
    assertThat(row(0).committedOffset()).hasValue(3);
    assertThat(row(0).lastProgress()).as("a replayed commit is no progress").isEmpty();
  }

  @Test
  void aRecordAfterALullIsNotStuck() {
    shop.group().forEach(entry -> {});
    shop.sim.advance(LONG);
    shop.send(0, 0, 1);

    assertCalm(0, State.READING);
  }

  @Test
  void noMemberMattersOnlyWithLag() {
    shop.send(0, 0, 3);
    shop.await(shop.sim.engine().admin().resetGroup("billing", "orders", Start.oldest()));
    assertCalm(0, State.NO_MEMBER);
    shop.sim.advance(LONG);

    assertStuck(0, State.NO_MEMBER, "no members", "Start");
    assertCalm(1, State.NO_MEMBER);
  }

  @Test
  void aHandlerOnOneRecordAndThePartitionBehindIt() {
    shop.send(0, 0, 5);
    var began = now();
    hangOn(2);
    shop.pass();
    assertCalm(0, State.HANDLING);
    shop.send(1, 10, 12);
    shop.sim.advance(LONG);

    var row = assertStuck(0, State.HANDLING, "'slow'", "offset 2", "thread dump");
    assertThat(row.atOffset()).hasValue(2);
    assertThat(row.since().orElseThrow()).isBetween(began, began.plusSeconds(1));
    assertStuck(1, State.READING, "busy with orders-0 at offset 2");
    assertThat(shop.describe().worst()).contains(row);
  }

  @Test
  void commitsByHandThatNeverCome() {
    var member = shop.group().commit(CommitMode.BY_HAND).forEach(entry -> {});
    for (int i = 0; i < 20; i++) {
      shop.send(0, i, i + 1);
      shop.pass();
    }
    assertThat(assertStuck(0, State.UNCOMMITTED, "commit()").atOffset()).hasValue(0);
    assertCalm(1, State.CAUGHT_UP);

    shop.await(member.commit(new Position("orders", 0, 9)));
    shop.pass();
    assertCalm(0, State.UNCOMMITTED);
    shop.await(member.commit(new Position("orders", 0, 19)));
    assertCalm(0, State.CAUGHT_UP);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void retryingOneRecordUntilItPasses(int parallelism) {
    shop.send(0, 0, 3);
    var broken = new AtomicBoolean(true);
    var began = now();
    shop.group()
        .parallelism(parallelism)
        .onError(OnError.stopPartition().retries(100))
        .forEach(
            entry -> {
              if (entry.offset() == 1 && broken.get()) {
                throw new IllegalStateException("card declined");
              }
            });
    shop.sim.advance(LONG);

    var row = assertStuck(0, State.RETRYING, "offset 1", "attempts", "card declined");
    assertThat(row.atOffset()).hasValue(1);
    assertThat(row.since().orElseThrow()).isBetween(began, began.plusSeconds(1));

    broken.set(false);
    shop.sim.advance(LONG);
    assertCalm(0, State.CAUGHT_UP);
  }

  @Test
  void stoppedIsStuckAtOnce() {
    shop.send(0, 0, 3);
    shop.group()
        .onError(OnError.stopPartition().retries(0))
        .forEach(
            entry -> {
              throw new IllegalStateException("100% <wrong>");
            });
    shop.pass();

    assertThat(assertStuck(0, State.STOPPED, "100% <wrong>", "resume").atOffset()).hasValue(0);
  }

  @Test
  void pausedMattersOnlyWithLag() {
    var member = shop.group().forEach(entry -> {});
    shop.pass();
    member.pause();
    shop.send(0, 0, 3);
    shop.sim.advance(LONG);

    assertStuck(0, State.PAUSED, "resume()");
    assertCalm(1, State.PAUSED);
  }

  @Test
  void aHandOverThatWaitsForTheOldOwner() {
    shop.send(0, 0, 1);
    shop.send(1, 0, 1);
    shop.group().member("slow").parallelism(2).forEachAsync(entry -> new CompletableFuture<>());
    shop.sim.advance(LONG);
    var joined = now();
    shop.group().member("new").forEach(entry -> {});
    shop.sim.advance(LONG);

    int moving = shop.describe().worst().orElseThrow().index();
    var row = assertStuck(moving, State.HAND_OVER, "'slow'", "offset 0");
    assertThat(row.since().orElseThrow()).isAfterOrEqualTo(joined);
    assertStuck(1 - moving, State.HANDLING, "'slow'");
  }

  @Test
  void anOpenTransactionThatHoldsThePartitionBack() {
    shop.send(0, 0, 2);
    shop.group().forEach(entry -> {});
    shop.pass();
    var began = now();
    var transaction = shop.sim.context().transactions().open("importer", Duration.ofMinutes(1));
    shop.await(transaction.ready());
    var open = transaction.begin();
    open.send(shop.topic(), Outgoing.of("k", 7).toPartition(0));
    shop.pass();
    shop.send(0, 2, 4);
    assertCalm(0, State.OPEN_TRANSACTION);
    shop.sim.advance(LONG);

    var row = assertStuck(0, State.OPEN_TRANSACTION, "'importer'", "transaction abort importer");
    assertThat(row.atOffset()).hasValue(2);
    assertThat(row.since().orElseThrow()).isBetween(began, began.plusSeconds(1));
    assertCalm(1, State.CAUGHT_UP);

    shop.await(shop.sim.engine().admin().abortTransaction("importer"));
    shop.sim.advance(LONG);
    assertCalm(0, State.CAUGHT_UP);
  }

  @Test
  void aStagedPositionThatIsUndecided() {
    shop.send(0, 0, 2);
    var node = shop.sim.context().node();
    var terms = new Terms(Terms.Kind.KAFKA, 60_000);
    var producer = shop.await(node.transactions().register("copier", terms, OptionalLong.empty()));
    shop.await(
        node.transactions()
            .enlist("copier", producer, new Participants(Set.of(), Set.of("billing"))));
    shop.await(
        node.groups()
            .stage(
                Claim.none("billing"),
                new Transactor("copier", producer.producerId(), producer.epoch()),
                Map.of(
                    node.catalog().state().existingTopic("orders").partition(0),
                    LogPosition.at(1))));
    shop.group().forEach(entry -> {});
    shop.sim.advance(LONG);

    assertThat(assertStuck(0, State.STAGED_POSITION, "'copier'").owner()).isEmpty();
  }

  @Test
  void aPositionLostToRetention() {
    shop.send(0, 0, 5);
    shop.await(shop.sim.engine().admin().resetGroup("billing", "orders", Start.oldest()));
    shop.deleteBefore(0, 3);

    assertStuck(0, State.POSITION_LOST, "offset 0", "before 3", "group reset billing");
    assertCalm(1, State.NO_MEMBER);
  }

  @Test
  void aCapturesHoldOnItsCheckpointsIsNoBacklog() {
    var checkpoints =
        shop.sim.topic(TopicSpec.of("capture.users.checkpoint", Codec.utf8(), Codec.utf8()));
    checkpoints.group("sql.users").commit(CommitMode.BY_HAND).forEach(entry -> {}).pause();
    shop.await(checkpoints.send("k", "v"));
    shop.sim.advance(LONG);

    var group = shop.await(shop.sim.engine().admin().describeGroup("sql.users")).summary();
    assertThat(group.lag()).isZero();
    assertThat(group.stuckPartitions()).isZero();
    assertThat(group.worst().orElseThrow().waitingOn()).contains("sql list");
  }

  @Test
  void summariesGiveEachGroupsLagAndWorstWait() {
    shop.send(0, 0, 5);
    hangOn(2);
    shop.topic().group("audit").forEach(entry -> {});
    shop.sim.advance(LONG);

    var groups = shop.await(shop.sim.engine().admin().summarizeGroups());

    assertThat(groups).extracting(GroupSummary::name).containsExactly("audit", "billing");
    assertThat(groups).extracting(GroupSummary::lag).containsExactly(0L, 3L);
    assertThat(groups).extracting(GroupSummary::stuckPartitions).containsExactly(0, 1);
    assertThat(groups)
        .extracting(group -> group.worst().orElseThrow().state())
        .containsExactly(State.CAUGHT_UP, State.HANDLING);
  }
}
