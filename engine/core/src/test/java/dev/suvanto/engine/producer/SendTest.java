package dev.suvanto.engine.producer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Compression;
import dev.suvanto.Durability;
import dev.suvanto.Entry;
import dev.suvanto.Header;
import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.SimulatedEngine;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SendTest {
  private static final TopicSpec<String, String> ORDERS =
      TopicSpec.of("orders", Codec.utf8(), Codec.utf8());

  private SimulatedEngine sim = new SimulatedEngine(1, 5_000, "");

  @ParameterizedTest
  @EnumSource
  void aRecordComesBackWhole(Compression compression) {
    var spec = ORDERS.partitions(3).compression(compression);
    var topic = sim.topic(spec);
    var value = "socks ".repeat(1_000);
    var full =
        Outgoing.of("ada", value).at(Instant.ofEpochMilli(-7)).toPartition(2).header("h", "1");
    topic.send(full);
    assertThat(sim.await(topic.send(Outgoing.<String, String>of(null, null).toPartition(2))))
        .isEqualTo(new Position("orders", 2, 1));

    sim.powerCut();
    assertThat(read(spec))
        .containsExactly(
            new Entry<>("orders", 2, 0, -7, "ada", value, List.of(Header.of("h", "1"))),
            new Entry<>("orders", 2, 1, 5_000, null, null, List.of()));
    long sizeBytes = sim.await(sim.engine().admin().describeTopic("orders")).sizeBytes();
    assertThat(sizeBytes < value.length()).isEqualTo(compression != Compression.NONE);
  }

  @Test
  void sendsKeepTheirOrderAcrossHandlesWhileTheTopicIsCreated() {
    var sent = new ArrayList<String>();
    for (int i = 0; i < 500; i++) {
      sent.add("v" + i);
      sim.topic(ORDERS).send("k", "v" + i);
      sim.scheduler().step();
    }
    assertThat(values(ORDERS)).isEqualTo(sent);
  }

  @Test
  void theSenderMayReuseItsArrayAtOnce() {
    var topic = sim.topic(TopicSpec.of("orders", Codec.utf8(), Codec.bytes()));
    byte[] buffer = "a".getBytes(UTF_8);
    topic.send("before the topic exists", buffer);
    buffer[0] = 'b';
    sim.await(topic.flush());
    topic.send("after", buffer);
    buffer[0] = 'c';
    assertThat(values(ORDERS)).containsExactly("a", "b");
  }

  @Test
  void keylessRecordsAreSpreadOverThePartitions() {
    var topic = sim.topic(ORDERS.partitions(3));
    var used = IntStream.range(0, 6).map(i -> sim.await(topic.send(null, "v")).partition());
    assertThat(used).containsExactly(0, 1, 2, 0, 1, 2);
  }

  @Test
  void badRecordsAreRefusedByCauseAndLeaveTheirNeighboursAlone() {
    var spec = ORDERS.compacted().setting("max.message.bytes", "1000");
    var topic = sim.topic(spec);
    topic.send("a", "first");
    assertRefused(topic.send(null, "v"), Reason.INVALID, "needs a key");
    assertRefused(topic.send("k", "x".repeat(1_000)), Reason.TOO_LARGE, "max.message.bytes");
    assertRefused(topic.send("k", "\ud800"), Reason.INVALID, "value cannot be encoded");
    assertRefused(
        topic.send(Outgoing.of("k", "v").toPartition(1)), Reason.NOT_FOUND, "partition 1");
    assertRefused(topic.send(Outgoing.of("k", "v").toPartition(-1)), Reason.INVALID, "negative");
    assertRefused(topic.send(Outgoing.of("k", "v").at(Instant.MAX)), Reason.INVALID, "years");
    assertThatThrownBy(() -> topic.check(Outgoing.of(null, "v"))).hasMessageContaining("a key");
    topic.send("b", "second");
    assertThat(values(spec)).containsExactly("first", "second");
  }

  @Test
  void aSpecThatDoesNotFitIsRefused() {
    sim.await(sim.topic(ORDERS.durability(Durability.MEMORY)).ready());
    assertRefused(
        sim.topic(ORDERS.durability(Durability.DISK)).send("k", "v"),
        Reason.CONFLICT,
        "durability");
    assertRefused(sim.topic(ORDERS.setting("retention", "1")).ready(), Reason.INVALID, "retention");
    var internal = TopicSpec.of("__groups", Codec.utf8(), Codec.utf8());
    assertRefused(sim.topic(internal).send("k", "v"), Reason.INVALID, "__");
    var jsonKeys = TopicSpec.of("other", Codec.json(Position.class), Codec.utf8());
    assertRefused(sim.topic(jsonKeys).ready(), Reason.INVALID, "Codec.key");
  }

  @Test
  void flushReportsAFailureThatNobodyWatchedOnce() {
    var topic = sim.topic(ORDERS.compacted());
    topic.send(null, "lost unless somebody looks");
    topic.send("k", "v");
    assertRefused(topic.flush(), Reason.INVALID, "needs a key");
    sim.await(topic.flush());
  }

  @Test
  void sendAllGivesPositionsInOrderOrSendsNothing() {
    var topic = sim.topic(ORDERS.compacted());
    assertRefused(
        topic.sendAll(List.of(Outgoing.of("a", "1"), Outgoing.of(null, "2"))),
        Reason.INVALID,
        "key");
    var positions = sim.await(topic.sendAll(List.of(Outgoing.of("a", "3"), Outgoing.of("b", "4"))));
    assertThat(positions).extracting(Position::offset).containsExactly(0L, 1L);
    assertThat(sim.await(topic.sendAll(List.of()))).isEmpty();
  }

  @Test
  void sendAllThatStoresOnlyAPartIsNotCalledRefused() {
    sim = new SimulatedEngine(1, 0, "suvanto.producer.buffer-size = 100k");
    var topic = ready(ORDERS);
    var records = IntStream.range(0, 300).mapToObj(i -> Outgoing.of("k", "x".repeat(1_000)));
    assertThatThrownBy(() -> sim.await(topic.sendAll(records.toList())))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContaining("of 300 records");
  }

  @Test
  void aFullBufferRefusesUntilItDrains() {
    sim = new SimulatedEngine(1, 0, "suvanto.producer.buffer-size = 100k");
    var topic = ready(ORDERS);
    var sends = IntStream.range(0, 200).mapToObj(i -> topic.send("k", "x".repeat(1_000))).toList();
    var writable = topic.whenWritable().toCompletableFuture();
    assertThat(writable).isNotDone();
    assertRefused(sends.get(199), Reason.BUFFER_FULL, "whenWritable");

    sim.await(writable);
    sim.settle();
    long stored =
        sends.stream().filter(s -> !s.toCompletableFuture().isCompletedExceptionally()).count();
    assertThat(sim.await(topic.send("k", "fits again")).offset()).isEqualTo(stored).isPositive();
  }

  @Test
  void aFullDiskRefusesAndWritesResumeWithSpace() {
    var topic = ready(ORDERS);
    sim.await(topic.send("k", "before"));
    sim.storage().capacity(sim.storage().usedBytes());
    var first = topic.send("k", "x".repeat(500_000));
    var behind = topic.send("k", "small, but must not overtake");
    assertRefused(first, Reason.DISK_FULL, "orders-0");
    assertRefused(behind, Reason.DISK_FULL, "orders-0");

    sim.storage().capacity(Long.MAX_VALUE);
    topic.send("k", "after");
    assertThat(values(ORDERS)).containsExactly("before", "after");
  }

  @Test
  void failedForcesAreRetriedWithNoDuplicateAndNoReordering() {
    for (long seed = 0; seed < 40; seed++) {
      sim = new SimulatedEngine(seed);
      var random = new SplittableRandom(seed);
      var topic = ready(ORDERS);
      var sends = new ArrayList<CompletionStage<Position>>();
      for (int i = 0; i < 200; i++) {
        sends.add(topic.send("k", "v" + i));
        if (random.nextInt(40) == 0) {
          sim.storage().failForces(1);
        }
        IntStream.range(0, random.nextInt(4)).forEach(step -> sim.scheduler().step());
      }
      sim.await(topic.flush().exceptionally(failure -> null));
      sim.storage().failForces(0);
      sim.powerCut();

      var stored = values(ORDERS);
      assertThat(stored).as("seed %d", seed).doesNotHaveDuplicates();
      for (int i = 0; i < sends.size(); i++) {
        assertThat(sim.await(sends.get(i)).offset()).as("seed %d", seed).isEqualTo(i);
        assertThat(stored.get(i)).isEqualTo("v" + i);
      }
    }
  }

  @Test
  void aDiskThatStaysBrokenEndsInAnUnknownOutcomeAndThenHeals() {
    var topic = ready(ORDERS);
    sim.await(topic.send("k", "before"));
    sim.storage().failForces(Integer.MAX_VALUE);
    assertThatThrownBy(() -> sim.await(topic.send("k", "in doubt")))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContaining("delivery-timeout");

    sim.storage().failForces(0);
    sim.await(topic.send("k", "after"));
    assertThat(values(ORDERS)).startsWith("before").endsWith("after").doesNotHaveDuplicates();
  }

  @Test
  void aProducerThatThePartitionHasForgottenCarriesOn() {
    var topic = ready(ORDERS.retention(Duration.ofDays(2)));
    sim.await(topic.send("k", "a"));
    sim.advance(Duration.ofDays(3));
    assertThat(sim.await(topic.send("k", "b")).offset()).isEqualTo(1);
  }

  @Test
  void addedPartitionsAndDeletionReachExistingHandles() {
    var topic = ready(ORDERS);
    sim.await(sim.engine().admin().addPartitions("orders", 2, true));
    assertThat(sim.await(topic.send(Outgoing.of("k", "v").toPartition(1))).partition()).isOne();

    sim.await(sim.engine().admin().deleteTopic("orders"));
    assertRefused(topic.send("k", "v"), Reason.NOT_FOUND, "was deleted");
    assertThat(sim.await(sim.topic(ORDERS).send("k", "anew")).offset()).isZero();
    assertRefused(topic.send("k", "v"), Reason.NOT_FOUND, "was deleted");
  }

  @Test
  void closingStoresWhatWasSentAndRefusesWhatComesLater() {
    var topic = sim.topic(ORDERS);
    var sent = topic.send("k", "just before the close");
    sim.restart();
    assertThat(sim.await(sent).offset()).isZero();
    assertRefused(topic.send("k", "late"), Reason.CLOSED, "closed");
  }

  @Test
  void aCrashLeavesNoSendWithoutAnOutcome() {
    var topic = ready(ORDERS);
    sim.await(topic.send("k", "stored"));
    var inFlight = topic.send("k", "in flight");
    var queued = topic.send("k", "queued");
    var held = sim.topic(TopicSpec.of("new", Codec.utf8(), Codec.utf8())).send("k", "held");
    sim.crash();
    assertThatThrownBy(() -> sim.await(inFlight)).isInstanceOf(OutcomeUnknownException.class);
    assertRefused(queued, Reason.CLOSED, "closed");
    assertThatThrownBy(() -> sim.await(held)).isInstanceOf(RefusedException.class);
  }

  private Topic<String, String> ready(TopicSpec<String, String> spec) {
    var topic = sim.topic(spec);
    sim.await(topic.ready());
    return topic;
  }

  private List<Entry<String, String>> read(TopicSpec<String, String> spec) {
    sim.settle();
    var entries = new ArrayList<Entry<String, String>>();
    sim.await(sim.topic(spec).reader().stopAtEnd().forEach(entries::add).done());
    return entries;
  }

  private List<String> values(TopicSpec<String, String> spec) {
    return read(spec).stream().map(Entry::value).toList();
  }

  private void assertRefused(CompletionStage<?> stage, Reason reason, String cause) {
    assertThatThrownBy(() -> sim.await(stage))
        .hasMessageContaining(cause)
        .isInstanceOfSatisfying(
            RefusedException.class, refused -> assertThat(refused.reason()).isEqualTo(reason));
  }
}
