package dev.suvanto.members;

import static dev.suvanto.members.Members.GUEST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** Sending from any member while leaders come and go. */
class WritingTest {
  private static final TopicSpec<String, String> LOG =
      TopicSpec.of("log", Codec.utf8(), Codec.utf8());
  private static final String BULK = "x".repeat(100_000);

  /** One member's numbered records. Some are large, so that full batches are pipelined. */
  private static final class Writer {
    final List<CompletableFuture<Position>> sends = new ArrayList<>();
    private final Members cluster;
    private final Topic<String, String> topic;

    Writer(Members cluster, int member) {
      this.cluster = cluster;
      topic = cluster.on(member).topic(LOG);
      cluster.await(topic.ready());
      cluster.awaitInSync();
    }

    void send(int records, String padding) {
      for (int i = 0; i < records; i++) {
        sends.add(topic.send("k", sends.size() + " " + padding).toCompletableFuture());
      }
    }

    void trickle(long forMs) {
      for (long end = cluster.nowMs() + forMs; cluster.nowMs() < end; cluster.advanceMs(50)) {
        send(2, "");
      }
    }

    void assertEachWasStoredOnceInOrder(int reader) {
      assertThat(sends.stream().map(send -> (int) cluster.await(send).offset()))
          .isEqualTo(numbers());
      assertThat(
              cluster.read(reader, LOG).stream()
                  .map(value -> Integer.parseInt(value.substring(0, value.indexOf(' ')))))
          .isEqualTo(numbers());
    }

    private List<Integer> numbers() {
      return IntStream.range(0, sends.size()).boxed().toList();
    }
  }

  enum Mishap {
    CRASH,
    PAUSE,
    CUT_OFF,
    DEAF,
    MUTE
  }

  @Property(tries = 15, seed = "1", shrinking = ShrinkingMode.OFF)
  void aFailoverNeitherLosesNorRepeatsNorReorders(@ForAll long seed, @ForAll Mishap mishap) {
    var cluster = new Members(seed);
    var writer = new Writer(cluster, GUEST);
    cluster.network.delay(Duration.ofMillis(1), Duration.ofMillis(5));
    int leader = cluster.leaderOf("log", 0);
    writer.trickle(200);
    writer.send(20, BULK);
    cluster.advanceMs(Math.floorMod(seed, 20));
    switch (mishap) {
      case CRASH -> cluster.crash(leader);
      case PAUSE -> cluster.pause(leader, Duration.ofSeconds(7));
      case CUT_OFF -> cluster.isolate(leader);
      case DEAF -> Members.ALL.forEach(other -> cluster.cut(other, leader));
      case MUTE -> Members.ALL.forEach(other -> cluster.cut(leader, other));
    }
    writer.send(10, BULK);
    writer.trickle(8_000);
    assertThat(writer.sends.get(writer.sends.size() / 10)).isCompleted();
    cluster.network.heal();
    writer.trickle(2_000);
    writer.assertEachWasStoredOnceInOrder(Members.storingBeside(leader));
  }

  @Property(tries = 5, seed = "2", shrinking = ShrinkingMode.OFF)
  void aWriteResumesAsSoonAsTheNewLeaderIsKnown(@ForAll long seed) {
    var cluster = new Members(seed);
    var writer = new Writer(cluster, GUEST);
    int leader = cluster.leaderOf("log", 0);
    cluster.crash(leader);
    writer.send(1, "");
    cluster.until(() -> !List.of(leader, -1).contains(cluster.leaderOf("log", 0)));
    assertThat(writer.sends.get(0)).isCompleted();
  }

  @Property(tries = 5, seed = "3", shrinking = ShrinkingMode.OFF)
  void aRollingRestartFailsNoWrite(@ForAll long seed) {
    var cluster = new Members(seed);
    var writer = new Writer(cluster, GUEST);
    cluster.network.delay(Duration.ofMillis(1), Duration.ofMillis(5));
    for (int member : Members.STORING) {
      writer.send(10, BULK);
      cluster.stop(member);
      writer.trickle(500);
      cluster.start(member);
      writer.trickle(500);
      cluster.awaitInSync();
    }
    writer.assertEachWasStoredOnceInOrder(GUEST);
  }

  @Test
  void aRemotePartitionGetsSeveralFullBatchesInOneRoundTrip() {
    var cluster = new Members(4);
    var writer = new Writer(cluster, GUEST);
    writer.send(1, "");
    cluster.await(writer.sends.get(0));
    cluster.network.delay(Duration.ofMillis(100), Duration.ofMillis(100));
    writer.send(9, BULK);
    cluster.advanceMs(150);
    var leader = cluster.node(cluster.leaderOf("log", 0));
    var partition = leader.catalog().state().existingTopic("log").partition(0);
    assertThat(cluster.await(leader.partitions().glance(partition)).endOffset()).isGreaterThan(6);
    writer.assertEachWasStoredOnceInOrder(GUEST);
  }

  @Test
  void batchesBeyondTheWindowWaitTheirTurn() {
    var cluster = new Members(5, "suvanto.routing.window = 300k");
    var writer = new Writer(cluster, GUEST);
    cluster.network.delay(Duration.ofMillis(100), Duration.ofMillis(100));
    writer.send(20, BULK);
    cluster.advanceMs(150);
    var leader = cluster.node(cluster.leaderOf("log", 0));
    var partition = leader.catalog().state().existingTopic("log").partition(0);
    assertThat(cluster.await(leader.partitions().glance(partition)).endOffset()).isLessThan(4);
    writer.assertEachWasStoredOnceInOrder(GUEST);
  }

  @Property(tries = 4, seed = "6", shrinking = ShrinkingMode.OFF)
  void aMinorityRefusesWritesAndSaysWhy(@ForAll long seed, @ForAll boolean hasTheLeader) {
    var cluster = new Members(seed);
    var writer = new Writer(cluster, GUEST);
    int leader = cluster.leaderOf("log", 0);
    cluster.isolate(GUEST, hasTheLeader ? leader : Members.storingBeside(leader));
    cluster.advanceMs(3_000);
    long startMs = cluster.nowMs();
    writer.send(10, BULK);
    for (var send : writer.sends) {
      assertThatThrownBy(() -> cluster.await(send))
          .isInstanceOfSatisfying(
              RefusedException.class,
              refused ->
                  assertThat(refused.reason()).isEqualTo(RefusedException.Reason.UNAVAILABLE))
          .hasMessageContaining("log-0")
          .hasMessageContaining("reach");
    }
    assertThat(cluster.nowMs() - startMs).isBetween(20_000L, 22_000L);

    cluster.network.heal();
    writer.sends.clear();
    writer.send(3, "");
    writer.assertEachWasStoredOnceInOrder(GUEST);
  }

  @Test
  void aWriteWhoseAnswerWasLostIsUnknownAndThoseBehindItAreRefused() {
    var cluster = new Members(7);
    var writer = new Writer(cluster, GUEST);
    writer.send(1, "");
    cluster.await(writer.sends.get(0));
    Members.STORING.forEach(member -> cluster.cut(member, GUEST));
    writer.send(1, "");
    cluster.advanceMs(3_000);
    writer.send(1, "");
    assertThatThrownBy(() -> cluster.await(writer.sends.get(1)))
        .isInstanceOf(OutcomeUnknownException.class);
    assertThatThrownBy(() -> cluster.await(writer.sends.get(2)))
        .isInstanceOf(RefusedException.class);
    assertThat(cluster.read(0, LOG)).containsExactly("0 ", "1 ");
  }

  @Test
  void aFullDiskRefusesPipelinedBatchesWithNoneOvertaking() {
    var cluster = new Members(8);
    var spec = TopicSpec.of("single", Codec.utf8(), Codec.utf8()).setting("replicas", "1");
    var topic = cluster.on(GUEST).topic(spec);
    cluster.await(topic.send("k", "first"));
    var disk = cluster.disk(cluster.leaderOf("single", 0));
    disk.capacity(disk.usedBytes() + 1_000);
    var sends =
        IntStream.range(0, 10).mapToObj(i -> topic.send("k", i < 9 ? BULK : "small")).toList();
    for (var send : sends) {
      assertThatThrownBy(() -> cluster.await(send))
          .isInstanceOfSatisfying(
              RefusedException.class,
              refused -> assertThat(refused.reason()).isEqualTo(RefusedException.Reason.DISK_FULL));
    }
    disk.capacity(Long.MAX_VALUE);
    cluster.await(topic.send("k", "last"));
    assertThat(cluster.read(GUEST, spec)).containsExactly("first", "last");
  }
}
