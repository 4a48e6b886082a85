package dev.suvanto.members;

import static dev.suvanto.members.Members.GUEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Group;
import dev.suvanto.Outgoing;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.GroupDescription.Partition;
import dev.suvanto.admin.GroupDescription.State;
import dev.suvanto.codec.Codec;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What a partition is waiting on, as any node of a cluster tells it. */
class ClusterWaitsTest {
  private static final String GROUP = "billing";
  private static final TopicSpec<String, Long> ORDERS =
      TopicSpec.of("orders", Codec.utf8(), Codec.int64());

  private final Members cluster = new Members(3);

  private Group<String, Long> groupOfGuest(Map<String, String> settings) {
    cluster.awaitInSync();
    cluster.await(cluster.on(GUEST).admin().createTopic("orders", 1, settings));
    var topic = cluster.on(GUEST).topic(ORDERS);
    cluster.await(topic.send(Outgoing.of("k", 1L)));
    return topic.group(GROUP).member("guest");
  }

  private Partition seenFrom(int member) {
    return cluster.await(cluster.on(member).admin().describeGroup(GROUP)).partitions().get(0);
  }

  @Test
  void everyNodeTellsTheSameAlsoAfterAFailover() {
    groupOfGuest(Map.of()).forEachAsync(entry -> new CompletableFuture<>());
    cluster.advanceMs(20_000);

    var own = seenFrom(GUEST);
    assertThat(own.state()).isEqualTo(State.HANDLING);
    assertThat(own.stuck()).isTrue();
    Members.STORING.forEach(member -> assertThat(seenFrom(member)).isEqualTo(own));

    int coordinator = cluster.coordinatorOf(GROUP);
    cluster.crash(coordinator);
    cluster.advanceMs(6_000);
    var later = seenFrom(Members.storingBeside(coordinator));
    assertThat(later.state()).isEqualTo(State.HANDLING);
    assertThat(later.since()).isEqualTo(own.since());
  }

  @Test
  void aSilentMember() {
    groupOfGuest(Map.of()).forEach(entry -> {});
    cluster.advanceMs(3_000);
    assertThat(seenFrom(0).state()).isEqualTo(State.CAUGHT_UP);

    cluster.isolate(GUEST);
    cluster.advanceMs(5_000);

    var row = seenFrom(0);
    assertThat(row.state()).isEqualTo(State.SILENT_MEMBER);
    assertThat(row.stuck()).isTrue();
    assertThat(row.waitingOn()).contains("'guest'", "heartbeat");
  }

  @Test
  void noLeaderIsToldWithoutWaitingForOne() {
    groupOfGuest(Map.of("replicas", "1")).forEach(entry -> {});
    cluster.advanceMs(3_000);
    cluster.crash(cluster.leaderOf("orders", 0));
    cluster.advanceMs(15_000);

    long askedMs = cluster.nowMs();
    var row = seenFrom(GUEST);
    var topic = cluster.await(cluster.on(GUEST).admin().describeTopic("orders"));

    assertThat(cluster.nowMs() - askedMs).isLessThan(3_000);
    assertThat(row.state()).isEqualTo(State.NO_LEADER);
    assertThat(row.stuck()).isTrue();
    assertThat(row.lag()).isEmpty();
    assertThat(row.committedOffset()).hasValue(1);
    assertThat(topic.partitions().get(0).error().orElseThrow()).contains("no running leader");
  }

  @Test
  void tooFewReplicas() {
    groupOfGuest(Map.of("min.insync.replicas", "3")).forEach(entry -> {});
    cluster.advanceMs(3_000);
    cluster.crash(Members.storingBeside(cluster.leaderOf("orders", 0)));
    cluster.advanceMs(15_000);

    var row = seenFrom(GUEST);
    assertThat(row.state()).isEqualTo(State.TOO_FEW_REPLICAS);
    assertThat(row.waitingOn()).contains("2 of the 3");
  }
}
