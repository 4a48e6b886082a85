package dev.suvanto.actors.group;

import static dev.suvanto.actors.group.KafkaProbe.errorOf;
import static dev.suvanto.actors.group.classic.ClassicError.FENCED_INSTANCE_ID;
import static dev.suvanto.actors.group.classic.ClassicError.GROUP_ID_NOT_FOUND;
import static dev.suvanto.actors.group.classic.ClassicError.GROUP_MAX_SIZE_REACHED;
import static dev.suvanto.actors.group.classic.ClassicError.ILLEGAL_GENERATION;
import static dev.suvanto.actors.group.classic.ClassicError.INCONSISTENT_GROUP_PROTOCOL;
import static dev.suvanto.actors.group.classic.ClassicError.INVALID_REQUEST;
import static dev.suvanto.actors.group.classic.ClassicError.INVALID_SESSION_TIMEOUT;
import static dev.suvanto.actors.group.classic.ClassicError.MESSAGE_TOO_LARGE;
import static dev.suvanto.actors.group.classic.ClassicError.NONE;
import static dev.suvanto.actors.group.classic.ClassicError.REBALANCE_IN_PROGRESS;
import static dev.suvanto.actors.group.classic.ClassicError.UNKNOWN_MEMBER_ID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicCall;
import dev.suvanto.actors.group.classic.ConsumerProtocol;
import dev.suvanto.actors.partition.LogPosition;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.pekko.util.ByteString;
import org.junit.jupiter.api.Test;

/** Kafka's members on a real coordinator, in virtual time. */
class ClassicGroupTest {
  private static final ByteString SHARE =
      ConsumerProtocol.writeAssignment(Map.of("orders", List.of(1)));

  private final SeededNode node = new SeededNode(1);
  private final List<PartitionId> orders = node.topic("orders", 2);
  private final PartitionId partition = orders.get(0);
  private final KafkaProbe a = new KafkaProbe(node);
  private final KafkaProbe b = new KafkaProbe(node);

  @Test
  void aRoundWaitsForEveryMemberAndThenForTheLeader() {
    form(a);
    assertThat(b.join().joining).isNotDone();
    assertThat(a.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
    assertThat(a.commit(partition, 1)).isEqualTo(NONE);
    assertThat(errorOf(a.sync(Map.of()))).isEqualTo(REBALANCE_IN_PROGRESS);

    assertThat(a.join().joined().members()).hasSize(2);
    assertThat(b.joined())
        .isEqualTo(new ClassicAnswer.Joined(2, "consumer", "range", a.id, b.id, false, List.of()));
    assertThat(b.heartbeat()).isEqualTo(NONE);
    assertThat(b.commit(partition, 2)).isEqualTo(REBALANCE_IN_PROGRESS);
    var share = b.sync(Map.of());
    assertThat(share).isNotDone();
    node.await(a.sync(Map.of(b.id, SHARE)));
    assertThat(share).isCompletedWithValue(new ClassicAnswer.Synced("consumer", "range", SHARE));
    assertThat(node.describe().members())
        .containsExactly(
            new GroupStatus.Member(a.id, "client", List.of("orders"), List.of()),
            new GroupStatus.Member(b.id, "client", List.of("orders"), List.of(orders.get(1))));
    assertThat(node.describe().partitions().get(1).owner().orElseThrow().memberId())
        .isEqualTo(b.id);

    a.generation--;
    assertThat(a.commit(partition, 3)).isEqualTo(ILLEGAL_GENERATION);
    assertThat(a.heartbeat()).isEqualTo(ILLEGAL_GENERATION);
    assertThat(node.committed(partition)).contains(1L);
  }

  @Test
  void onlyTheLeaderOrNewMetadataStartsARoundByJoiningAgain() {
    form(a, b);
    assertThat(b.join().joined().generation()).isEqualTo(a.generation);
    assertThat(a.join().joining).isNotDone();
    var abandoned = a.joining;
    a.join();
    assertThat(errorOf(abandoned)).isEqualTo(REBALANCE_IN_PROGRESS);
    b.join();
    var waiting = b.sync(Map.of());
    a.metadata = KafkaProbe.subscription("clicks");
    assertThat(a.join().joining).isNotDone();
    assertThat(errorOf(waiting)).isEqualTo(REBALANCE_IN_PROGRESS);
  }

  @Test
  void theProtocolIsTheOneThatMostPreferAmongThoseThatAllSpeak() {
    var c = new KafkaProbe(node);
    a.protocols = List.of("own", "range", "sticky");
    b.protocols = List.of("sticky", "range");
    c.protocols = List.of("other", "sticky", "range");
    form(a, b, c);
    assertThat(a.joined().protocol()).isEqualTo("sticky");
    var stranger = new KafkaProbe(node);
    stranger.protocols = List.of("own");
    assertThat(errorOf(stranger.join().joining)).isEqualTo(INCONSISTENT_GROUP_PROTOCOL);
  }

  @Test
  void aDescriptionShowsASilentMemberBeforeItIsEvicted() {
    form(a);
    b.join();
    assertThat(node.describe().awaited()).containsExactly("client");
    a.join().joined();
    b.joined();
    var share = b.sync(Map.of());
    node.await(a.sync(Map.of(b.id, SHARE)));
    node.await(share);
    assertThat(node.describe().awaited()).isEmpty();
    assertThat(kindOfSecond()).isEqualTo(PartitionActivity.Kind.IDLE);

    keepAlive(KafkaProbe.SESSION_SECONDS - 1, a);
    assertThat(kindOfSecond()).isEqualTo(PartitionActivity.Kind.SILENT);
  }

  private PartitionActivity.Kind kindOfSecond() {
    return node.describe().partitions().get(1).owner().orElseThrow().activity().kind();
  }

  @Test
  void aSilentMemberIsEvictedAfterItsSessionAndNoSooner() {
    form(a, b);
    keepAlive(KafkaProbe.SESSION_SECONDS - 1, a);
    assertThat(a.heartbeat()).isEqualTo(NONE);
    keepAlive(3, a);
    assertThat(a.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
    assertThat(b.commit(partition, 1)).isEqualTo(UNKNOWN_MEMBER_ID);
    assertThat(node.describe().evictions())
        .singleElement()
        .matches(each -> each.why().contains("no heartbeat"));
  }

  @Test
  void aMemberThatOnlyHeartbeatsMissesTheRoundWhileAWaitingOneNeedsNoHeartbeat() {
    form(a);
    b.join();
    keepAlive(KafkaProbe.REBALANCE_SECONDS - 1, a);
    assertThat(b.joining).isNotDone();
    keepAlive(3, a);
    assertThat(b.joined().leader()).isEqualTo(b.id);
    assertThat(a.heartbeat()).isEqualTo(UNKNOWN_MEMBER_ID);
  }

  @Test
  void aLeaderThatNeverSyncsIsEvictedEvenByANewCoordinator() {
    form(a);
    b.join();
    a.join();
    node.powerCut();
    var waiting = b.sync(Map.of());
    keepAlive(KafkaProbe.REBALANCE_SECONDS + 2, a);
    assertThat(errorOf(waiting)).isEqualTo(REBALANCE_IN_PROGRESS);
    assertThat(b.join().joined().members()).hasSize(1);
  }

  @Test
  void membersAndNotesOutliveASnapshotAndAPowerCutInEveryPhase() {
    form(a, b);
    a.commit(partition, 5);
    restart();
    assertThat(a.heartbeat()).isEqualTo(NONE);
    assertThat(b.sync(Map.of()))
        .isCompletedWithValue(new ClassicAnswer.Synced("consumer", "range", SHARE));
    assertThat(node.await(node.groups().positions(SeededNode.GROUP)).committed())
        .containsExactly(Map.entry(partition, new Bookmark(new LogPosition(5, 0), "note")));

    assertThat(b.leave()).isEqualTo(NONE);
    restart();
    assertThat(a.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
    assertThat(a.join().joined().generation()).isEqualTo(3);
    restart();
    assertThat(a.commit(partition, 6)).isEqualTo(REBALANCE_IN_PROGRESS);
    node.advanceSeconds(KafkaProbe.SESSION_SECONDS + 2);
    restart();
    assertThat(new KafkaProbe(node).join().joined().generation()).isEqualTo(5);
  }

  @Test
  void aFailedWriteSendsWaitingMembersBackAndAStalledOrFullDiskEvictsNobody() {
    form(a);
    b.join();
    node.storage.failForces(1);
    node.await(
        node.groups()
            .classic()
            .commit(SeededNode.GROUP, a.identity(), a.generation, Optional.empty(), Map.of())
            .handle((error, failure) -> true));
    assertThat(b.joining).isCompletedExceptionally();
    node.advanceSeconds(2);
    b.join();
    a.join();
    node.await(a.sync(Map.of()));
    node.await(b.sync(Map.of()));

    node.stage.stallDisk();
    node.groups()
        .classic()
        .commit(SeededNode.GROUP, a.identity(), a.generation, Optional.empty(), Map.of());
    keepAlive(60, a, b);
    node.stage.resumeDisk();
    node.settle();
    node.storage.capacity(0);
    keepAlive(60, a, b);
    assertThat(List.of(a.heartbeat(), b.heartbeat())).containsOnly(NONE);
  }

  @Test
  void aStaticMemberTakesItsPlaceBackWithoutARoundAndFencesItsPredecessor() {
    var first = new KafkaProbe(node, Optional.of("pod"));
    form(first, b);
    var second = new KafkaProbe(node, Optional.of("pod")).join();
    assertThat(second.joined().skipAssignment()).isTrue();
    assertThat(second.sync(Map.of()))
        .isCompletedWithValue(new ClassicAnswer.Synced("consumer", "range", SHARE));
    assertThat(b.heartbeat()).isEqualTo(NONE);
    assertThat(
            List.of(
                first.heartbeat(),
                first.commit(partition, 1),
                first.leave(),
                errorOf(first.join().joining)))
        .containsOnly(FENCED_INSTANCE_ID);

    var old = new KafkaProbe(node, Optional.of("pod"));
    var told =
        (ClassicAnswer.Joined)
            node.await(old.call(new ClassicCall.Join(old.member(10), true, false)));
    assertThat(told.leader()).isEqualTo(second.id);

    var resubscribed = new KafkaProbe(node, Optional.of("pod"));
    resubscribed.metadata = KafkaProbe.subscription("clicks");
    assertThat(resubscribed.join().joining).isNotDone();
    assertThat(new KafkaProbe(node, Optional.of("pod")).leave()).isEqualTo(NONE);
    assertThat(errorOf(resubscribed.joining)).isEqualTo(UNKNOWN_MEMBER_ID);
  }

  @Test
  void aStaticMemberThatMissesARoundKeepsItsPlaceButNotTheLead() {
    var pod = new KafkaProbe(node, Optional.of("pod"));
    form(pod);
    b.join();
    keepAlive(KafkaProbe.REBALANCE_SECONDS + 2, pod);
    assertThat(b.joined().leader()).isEqualTo(b.id);
    assertThat(b.joined().members()).hasSize(2);
  }

  @Test
  void aGroupHasOneKindOfMemberAtATimeAndKeepsItsPositions() {
    form(a);
    a.commit(partition, 5);
    assertThat(node.join("x", "orders").failure.map(Fault::kind)).contains(Fault.Kind.CONFLICT);
    assertThat(node.refusal(node.groups().delete(SeededNode.GROUP))).isEqualTo(Fault.Kind.CONFLICT);
    assertThat(b.commit(partition, 6)).isEqualTo(UNKNOWN_MEMBER_ID);
    a.leave();

    var x = node.join("x", "orders");
    assertThat(x.owned.get(partition)).contains(new LogPosition(5, 0));
    assertThat(errorOf(b.join().joining)).isEqualTo(INCONSISTENT_GROUP_PROTOCOL);
    assertThat(List.of(a.commit(partition, 6), b.commit(partition, 6)))
        .containsOnly(UNKNOWN_MEMBER_ID);
    node.await(x.leave());
    assertThat(b.commit(partition, 7)).isEqualTo(NONE);
    assertThat(b.commit(partition, -1)).isEqualTo(NONE);
    assertThat(node.committed(partition)).isEmpty();
  }

  @Test
  void callsAboutAMissingGroupDoNotMakeIt() {
    a.id = "gone";
    a.generation = 3;
    assertThat(
            List.of(a.heartbeat(), a.leave(), errorOf(a.sync(Map.of())), errorOf(a.join().joining)))
        .containsOnly(UNKNOWN_MEMBER_ID);
    assertThat(a.commit(partition, 1)).isEqualTo(GROUP_ID_NOT_FOUND);
    assertThat(errorOf(b.call(new ClassicCall.Join(b.member(1), true, true))))
        .isEqualTo(INVALID_SESSION_TIMEOUT);
    assertThat(node.await(node.groups().list())).isEmpty();
  }

  @Test
  void membersAndTheirMetadataAreLimited() {
    var large = ByteString.fromArrayUnsafe(new byte[900_000]);
    a.metadata = large.concat(large);
    assertThat(errorOf(a.join().joining)).isEqualTo(MESSAGE_TOO_LARGE);
    assertThat(errorOf(new KafkaProbe(node, Optional.of("i".repeat(250))).join().joining))
        .isEqualTo(INVALID_REQUEST);
    a.metadata = large;
    b.metadata = large;
    form(a, b);
    var c = new KafkaProbe(node);
    c.metadata = large;
    assertThat(errorOf(c.join().joining)).isEqualTo(MESSAGE_TOO_LARGE);
    assertThat(errorOf(a.sync(Map.of("x", large, "y", large, "z", large))))
        .isEqualTo(MESSAGE_TOO_LARGE);

    new KafkaProbe(node).join();
    new KafkaProbe(node).join();
    assertThat(errorOf(new KafkaProbe(node).join().joining)).isEqualTo(GROUP_MAX_SIZE_REACHED);
  }

  @Test
  void unreadableBytesAreShownAsNothingAndKeepEveryPosition() {
    a.metadata = ByteString.fromInts(0, 0, 127, 255, 255, 255, 255, 255);
    a.join();
    node.await(a.sync(Map.of(a.id, a.metadata)));
    a.commit(partition, 5);
    assertThat(node.describe().members())
        .containsExactly(new GroupStatus.Member(a.id, "client", List.of(), List.of()));
    assertThat(node.await(node.groups().classic().forget(SeededNode.GROUP, orders)).inUse())
        .containsExactly("orders");
    assertThat(node.committed(partition)).contains(5L);
  }

  /** The first one leads, and gives each the same share. */
  private void form(KafkaProbe leader, KafkaProbe... others) {
    leader.join();
    if (others.length > 0) {
      Arrays.stream(others).forEach(KafkaProbe::join);
      leader.join();
    }
    var shares = new LinkedHashMap<String, ByteString>();
    leader.joined().members().forEach(seat -> shares.put(seat.identity().memberId(), SHARE));
    node.await(leader.sync(shares));
    Arrays.stream(others).forEach(member -> node.await(member.sync(Map.of())));
  }

  private void keepAlive(int seconds, KafkaProbe... members) {
    for (int second = 0; second < seconds; second++) {
      node.advanceSeconds(1);
      Arrays.stream(members).forEach(KafkaProbe::heartbeat);
    }
  }

  private void restart() {
    node.fillJournal(partition);
    node.powerCut();
    node.settle();
  }
}
