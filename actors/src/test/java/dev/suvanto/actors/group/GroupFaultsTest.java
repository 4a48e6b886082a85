package dev.suvanto.actors.group;

import static dev.suvanto.actors.group.SeededNode.GROUP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.PartitionActivity.Kind;
import dev.suvanto.actors.partition.AppendListener;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupFaultsTest {
  private final SeededNode node = new SeededNode(2);
  private final List<PartitionId> orders = node.topic("orders", 2);
  private final Probe x = node.join("x", "orders");
  private final Probe y = node.join("y", "orders");
  private final PartitionId ofX = x.owned.keySet().iterator().next();

  @Test
  void aDeadMemberLosesItsPartitionsAfterTheSessionTimeOut() {
    node.await(x.commit(ofX, 3));
    x.die();
    node.advanceSeconds(9);
    assertThat(y.owned).hasSize(1);
    node.advanceSeconds(3);
    assertThat(y.owned).containsEntry(ofX, Optional.of(LogPosition.at(3)));
    assertThat(evictions()).containsExactly("x: it sent no heartbeat for 10000 ms");
  }

  @Test
  void aHungMemberLosesItsPartitionsAndGetsNoneUntilItsHandlerReturns() {
    x.slow = true;
    x.membership.report(ofX, new PartitionActivity(Kind.HANDLER, 41, 0));
    node.advanceSeconds(59);
    assertThat(x.owned).hasSize(1);
    node.advanceSeconds(3);
    assertThat(y.owned).hasSize(2);
    assertThat(evictions())
        .containsExactly(
            "x: its handler was stuck on %s at offset 41 for more than its deadline of 60000 ms"
                .formatted(ofX));
    assertThat(node.refusal(x.commit(ofX, 42))).isEqualTo(Fault.Kind.FENCED);

    node.advanceSeconds(3_600);
    assertThat(x.owned).isEmpty();
    x.release();
    node.settle();
    assertThat(x.owned).hasSize(1);
  }

  @Test
  void aMemberThatIsSlowPausedOrStoppedIsNotHung() {
    for (int offset = 0; offset < 5; offset++) {
      x.membership.report(ofX, new PartitionActivity(Kind.HANDLER, offset, 0));
      node.advanceSeconds(55);
    }
    for (var rest :
        List.of(
            new PartitionActivity(Kind.PAUSED, -1, 3),
            new PartitionActivity(Kind.STOPPED, 5, 7, "bad"))) {
      x.membership.report(ofX, rest);
      node.advanceSeconds(600);
    }
    assertThat(evictions()).isEmpty();
  }

  @Test
  void aMemberThatDoesNotHandOverIsHung() {
    node.await(y.leave());
    x.slow = true;
    var z = node.join("z", "orders");
    node.advanceSeconds(62);
    assertThat(z.owned).hasSize(2);
    assertThat(evictions()).singleElement().asString().startsWith("x: it did not hand over");
  }

  @Test
  void aMemberThatCannotReachItsCoordinatorStopsFirst() {
    node.stage.lose(GroupFaultsTest::isFromMember);
    node.advanceSeconds(7);
    assertThat(x.owned).isEmpty();
    assertThat(x.events).last().asString().contains("could not reach its coordinator");
    assertThat(evictions()).isEmpty();

    node.stage.lose(message -> false);
    node.advanceSeconds(8);
    assertThat(List.of(x.owned.size(), y.owned.size())).containsExactly(1, 1);
  }

  @Test
  void leavingFailsIfItsCommitsWereNotStored() {
    node.stage.lose(GroupFaultsTest::isFromMember);
    x.commit(ofX, 3);
    assertThat(node.refusal(x.leave())).isEqualTo(Fault.Kind.OUTCOME_UNKNOWN);
  }

  @Test
  void aPauseOfTheWholeJvmEvictsNobody() {
    x.membership.report(ofX, new PartitionActivity(Kind.HANDLER, 0, 0));
    node.advanceSeconds(2);
    node.stage.pause(Duration.ofHours(1));
    node.advanceSeconds(20);
    assertThat(evictions()).isEmpty();
    assertThat(x.owned).containsOnlyKeys(ofX);
  }

  @Test
  void aStalledDiskTimesCommitsOutButEvictsNobody() {
    node.stage.stallDisk();
    assertThat(node.refusal(x.commit(ofX, 3))).isEqualTo(Fault.Kind.OUTCOME_UNKNOWN);
    node.advanceSeconds(600);
    node.stage.resumeDisk();
    node.await(x.commit(ofX, 4));
    assertThat(node.committed(ofX)).contains(4L);
    assertThat(evictions()).isEmpty();
  }

  @Test
  void requestsPastTheLimitAreRefusedWhileTheDiskStalls() {
    node.stage.stallDisk();
    x.commit(ofX, 3);
    node.settle();
    var waiting =
        IntStream.range(0, SeededNode.MAX_WAITING)
            .mapToObj(i -> node.groups().describe(GROUP))
            .toList();
    assertThat(node.refusal(node.groups().describe(GROUP))).isEqualTo(Fault.Kind.UNAVAILABLE);

    node.stage.resumeDisk();
    node.settle();
    assertThat(waiting).allSatisfy(request -> assertThat(request).isCompleted());
  }

  @Test
  void membersFromBeforeARestartAreDroppedAtOnce() {
    node.crash(MemoryStorage::crash);
    assertThat(node.join("z", "orders").owned).containsOnlyKeys(orders);
    assertThat(node.scheduler.clock().nowMs()).isZero();
    assertThat(evictions())
        .containsExactly("x: its node was restarted", "y: its node was restarted");
  }

  @Test
  void membersFromBeforeARestartAreNotShownEvenOnAFullDisk() {
    node.storage.capacity(0);
    node.crash(MemoryStorage::crash);
    var status = node.describe();
    assertThat(status.members()).isEmpty();
    assertThat(status.partitions()).allMatch(row -> row.owner().isEmpty());
  }

  @Test
  void membersCarryOnThroughAFailedForce() {
    x.events.clear();
    node.storage.failForces(1);
    node.await(x.commit(ofX, 3));
    assertThat(x.events).isEmpty();
    node.powerCut();
    assertThat(node.committed(ofX)).contains(3L);
  }

  @Test
  void aHandOverThatMeetsAFailedForceStillCarriesItsLastCommit() {
    node.await(y.leave());
    x.slow = true;
    var z = node.join("z", "orders");
    var moving = x.owed.iterator().next();
    node.stage.stallDisk();
    x.commit(moving, 4);
    var last = x.commit(moving, 5);
    x.release();
    node.settle();
    node.storage.failForces(1);
    node.stage.resumeDisk();
    node.await(last);
    node.advanceSeconds(2);
    assertThat(z.owned).containsEntry(moving, Optional.of(LogPosition.at(5)));
  }

  @Test
  void membersSitOutAFullDisk() {
    x.events.clear();
    node.storage.capacity(0);
    // The position is stored further down, so this must not be told as a refusal.
    assertThat(node.refusal(x.commit(ofX, 3))).isEqualTo(Fault.Kind.OUTCOME_UNKNOWN);
    var z = node.join("z", "orders");
    y.die();
    node.advanceSeconds(120);
    assertThat(z.failure.map(Fault::kind)).contains(Fault.Kind.DISK_FULL);
    assertThat(node.committed(ofX)).isEmpty();
    assertThat(x.events).isEmpty();

    node.storage.capacity(Long.MAX_VALUE);
    node.advanceSeconds(3);
    assertThat(node.committed(ofX)).contains(3L);
    assertThat(x.owned).hasSize(2);
  }

  @Test
  void aPositionKeepsItsEpochSoThatACutBehindItIsFound() {
    var catalog = node.node.catalog();
    var clicks =
        node.await(catalog.createTopic("clicks", 1, Map.of("durability", "memory"))).partition(0);
    append(clicks, 6);
    node.advanceSeconds(60);
    var reader = node.join("reader", "clicks");
    append(clicks, 3);
    var read = ((FetchResult.Fetched) fetch(clicks, LogPosition.at(6))).next();
    node.await(reader.membership.commit(Map.of(clicks, read)));
    node.powerCut();
    node.settle();
    long end = node.await(node.node.partitions().describe(clicks)).endOffset();
    assertThat(List.of(read.offset(), end)).containsExactly(9L, 6L);
    append(clicks, 5);

    var resumed = node.join("reader", "clicks").owned.values().iterator().next().orElseThrow();
    assertThat(((FetchResult.Cut) fetch(clicks, resumed)).resumeAt().offset()).isEqualTo(6);
  }

  @Test
  void lagCountsFromTheCommitOrElseTheOldestRecord() {
    append(ofX, 10);
    assertThat(node.describe().partitions().get(ofX.index()).lag()).hasValue(10);
    node.await(x.commit(ofX, 4));
    assertThat(node.describe().partitions().get(ofX.index()).lag()).hasValue(6);
  }

  @Test
  void aDamagedJournalStopsItsMembersAndThenRests() {
    var journals = node.node.catalog().state().existingTopic("__groups");
    append(journals.partition(Math.floorMod(GROUP.hashCode(), 8)), 1);
    assertThat(node.refusal(x.commit(ofX, 1))).isEqualTo(Fault.Kind.DAMAGED);
    assertThat(x.failure.orElseThrow()).hasMessageContaining("Journal __groups-");
    y.die();
    node.advanceSeconds(60);
    assertThat(node.scheduler.clock().fireNext(node.scheduler.clock().nowMs() + 60_000)).isFalse();
  }

  @Test
  void everyRequestIsAnsweredWhenTheNodeCloses() {
    var positions = Map.of(ofX, LogPosition.at(1));
    var before =
        List.of(
            node.groups().reset("a", positions),
            node.groups().describe(GROUP),
            node.groups().list());
    node.await(node.node.close());
    assertThat(before).allSatisfy(request -> assertThat(request.toCompletableFuture()).isDone());
    assertThat(node.refusal(node.groups().list())).isEqualTo(Fault.Kind.CLOSED);
    assertThat(node.refusal(x.commit(ofX, 1))).isEqualTo(Fault.Kind.CLOSED);
    node.advanceSeconds(2);
    assertThat(y.failure.map(Fault::kind)).contains(Fault.Kind.CLOSED);
  }

  private static boolean isFromMember(Object message) {
    return message instanceof Desk.Ask ask
        && (ask.petition() instanceof Petition.Heartbeat
            || ask.petition() instanceof Petition.Attend
            || ask.petition() instanceof Petition.Submit);
  }

  private List<String> evictions() {
    return node.describe().evictions().stream()
        .map(out -> out.memberName() + ": " + out.why())
        .toList();
  }

  private void append(PartitionId partition, int records) {
    var builder = new BatchBuilder(1_024);
    for (int i = 0; i < records; i++) {
      builder.append(0, null, "x".repeat(2_000).getBytes(UTF_8), List.of());
    }
    var stored = new CompletableFuture<Long>();
    var listener =
        new AppendListener() {
          @Override
          public void stored(long baseOffset, int epoch) {
            stored.complete(baseOffset);
          }

          @Override
          public void failed(Fault fault) {
            stored.completeExceptionally(fault);
          }
        };
    node.node
        .partitions()
        .append(
            partition, builder.build(Origin.NONE, Compression.NONE), OptionalInt.empty(), listener);
    node.await(stored);
  }

  private FetchResult fetch(PartitionId partition, LogPosition from) {
    var result = new CompletableFuture<FetchResult>();
    node.node
        .partitions()
        .fetch(
            partition,
            new FetchRequest(from, 1 << 20, Isolation.COMMITTED, false),
            result::complete);
    return node.await(result);
  }
}
