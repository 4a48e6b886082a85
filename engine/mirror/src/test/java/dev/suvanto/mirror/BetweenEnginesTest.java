package dev.suvanto.mirror;

import static dev.suvanto.kafka.Served.await;
import static dev.suvanto.mirror.Clusters.entries;
import static dev.suvanto.mirror.Clusters.numbers;
import static dev.suvanto.mirror.Clusters.rest;
import static dev.suvanto.mirror.Clusters.send;
import static dev.suvanto.mirror.Clusters.text;
import static dev.suvanto.mirror.Clusters.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.suvanto.Entry;
import dev.suvanto.Header;
import dev.suvanto.Outgoing;
import dev.suvanto.Start;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.KryoJson;
import dev.suvanto.engine.Engine;
import dev.suvanto.kafka.Served;
import dev.suvanto.mirror.MirrorStatus.State;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.assertj.core.api.AbstractThrowableAssert;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BetweenEnginesTest {
  private static Served source;
  private static Served target;
  private static Suvanto there;
  private static Suvanto here;

  record Order(String id, long cents) {}

  @BeforeAll
  static void start() {
    source = new Served();
    target = new Served(Clusters.QUICK);
    there = source.engine();
    here = target.engine();
  }

  @AfterAll
  static void stop() throws IOException {
    target.close();
    source.close();
  }

  @Test
  void keepsWhatARecordHasAndLeavesOutWhatWasAborted() {
    var topic = there.topic(text("whole").partitions(3));
    var odd = Outgoing.<String, String>of("k", null).toPartition(2).at(Instant.ofEpochMilli(7));
    await(topic.send(odd.header("a", "1").header("a", "2").header(new Header("none", null))));
    await(topic.send(null, ""));
    var aborted = there.transactor("aborting").begin();
    await(aborted.send(topic, "never", "seen"));
    await(aborted.abort());
    await(there.transact(tx -> tx.send(topic, "in", "a transaction")));
    send(there, "whole", 0, 20_000);

    var run = once(mirror("whole"));

    assertThat(contents(here, "whole")).hasSize(20_003).isEqualTo(contents(there, "whole"));
    assertThat(run.status().state()).isEqualTo(State.STOPPED);
    assertThat(run.status().records()).isEqualTo(20_003);
    assertThat(once(mirror("whole")).status().records()).isZero();
  }

  @Test
  void kryoValuesStayReadableWithoutTheirClass() {
    var orders = TopicSpec.of("kryo", Codec.utf8(), Codec.kryo(Order.class));
    var raw = TopicSpec.of("kryo", Codec.utf8(), Codec.bytes());
    await(there.topic(orders).send("ada", new Order("o-1", 1990)));
    for (byte i = 0; i < 70; i++) {
      await(there.topic(raw).send("alike", new byte[] {(byte) 0xF9, 1, i, 2, 3, 4, 5, 6, 7, 8}));
    }

    once(mirror("kryo"));

    var copied = entries(here, raw);
    assertThat(copied).hasSize(71);
    assertThat(new KryoJson(here.admin().shapes()).toJson(copied.get(0).value()))
        .contains("\"id\":\"o-1\"", "\"cents\":1990");
  }

  @Test
  void makesTopicsAlikeAndFollowsNewOnesAndNewPartitions() {
    var settings = Map.of("cleanup.policy", "compact", "max.message.bytes", "3000000");
    await(there.admin().createTopic("grow.a", 2, settings));
    var run = here.run(Mirror.from(source.address(), "grow.*", "!grow.not").named("grow"));
    await(run.started());
    var made = await(here.admin().describeTopic("grow.a")).topic();
    assertThat(made.partitionCount()).isEqualTo(2);
    assertThat(made.settings()).containsAllEntriesOf(settings);

    await(there.admin().addPartitions("grow.a", 3, true));
    var large = "x".repeat(2_000_000);
    await(there.topic(text("grow.a")).send(Outgoing.of("k", large).toPartition(2)));
    send(there, "grow.b", 0, 5);
    send(there, "grow.not", 0, 5);
    eventually(() -> run.status().records() == 6);

    assertThat(contents(here, "grow.a").equals(contents(there, "grow.a"))).isTrue();
    assertThat(values(here, "grow.b")).isEqualTo(numbers(0, 5));
    assertThat(await(here.admin().listTopics())).noneMatch(each -> each.name().equals("grow.not"));
    assertThat(run.status().lag()).hasValue(0);

    await(there.admin().deleteTopic("grow.b"));
    eventually(() -> run.status().partitions() == 3);
    assertThat(values(here, "grow.b")).hasSize(5);
    await(run.stop());
  }

  @Test
  void theCopyOfATopicThatHasGrownKnowsThatItsKeysHaveMoved() {
    await(there.admin().createTopic("wide.grown", 2, Map.of()));
    await(there.admin().addPartitions("wide.grown", 3, true));
    await(there.admin().createTopic("wide.born", 3, Map.of()));
    await(here.run(Mirror.from(source.address(), "wide.*").named("wide").once()).done());

    var state = ((Engine) here).context().node().catalog().state();
    assertThat(state.existingTopic("wide.grown").partitions()).hasSize(3);
    assertThat(state.existingTopic("wide.grown").keysMoved()).isTrue();
    assertThat(state.existingTopic("wide.born").keysMoved()).isFalse();
  }

  @Test
  void aGroupFollowsTheSourceUntilItHasGoneOnHere() {
    for (int i = 0; i < 10; i++) {
      var number = Integer.toString(i);
      await(there.transact(tx -> tx.send(there.topic(text("paid")), number, number)));
    }
    var run = here.run(mirror("paid"));
    // Every other offset at the source is a marker.
    for (long offset : new long[] {16, 8}) {
      await(there.admin().resetGroup("billing", "paid", Start.offset(offset)));
      await(run.caughtUp());
    }
    assertThat(rest(here, "paid", "billing")).isEqualTo(numbers(4, 10));

    send(there, "paid", 10, 12);
    await(there.admin().resetGroup("billing", "paid", Start.newest()));
    await(run.caughtUp());
    assertThat(rest(here, "paid", "billing")).isEqualTo(numbers(10, 12));

    await(here.admin().deleteGroup("billing"));
    await(run.caughtUp());
    assertThat(rest(here, "paid", "billing")).isEmpty();
    await(run.stop());
  }

  @Test
  void aGroupWithAMemberHereIsNotMovedAndAKafkaGroupIs() {
    send(there, "busy", 0, 10);
    var member = here.topic(text("elsewhere")).group("active").forEach(entry -> {});
    eventually(() -> await(here.admin().listGroups()).contains("active"));
    var partition = new TopicPartition("busy", 0);
    for (var group : List.of("active", "a Kafka group/1")) {
      source.consumer("group.id", group).commitSync(Map.of(partition, new OffsetAndMetadata(6)));
    }

    once(mirror("busy"));

    assertThat(await(here.admin().describeGroup("active")).partitions())
        .noneMatch(each -> each.topic().equals("busy"));
    var carried = target.consumer("group.id", "a Kafka group/1").committed(Set.of(partition));
    assertThat(carried.get(partition).offset()).isEqualTo(6);
    await(member.drain());
    once(mirror("busy"));
    assertThat(rest(here, "busy", "active")).isEqualTo(numbers(6, 10));
  }

  @Test
  void aStandbyTakesOverAndAFencedOwnerAddsNothingTwice() {
    send(there, "owned", 0, 100);
    var first = here.run(mirror("owned"));
    await(first.caughtUp());
    var second = here.run(mirror("owned"));
    await(second.started());
    assertThat(second.status().state()).isEqualTo(State.STANDBY);
    assertThat(await(here.admin().describeGroup("mirror.owned")).partitions())
        .extracting(each -> each.lag().orElseThrow(), GroupDescription.Partition::state)
        .containsExactly(tuple(0L, GroupDescription.State.CAUGHT_UP));

    assertThatThrownBy(
            () -> target.admin().deleteConsumerGroups(List.of("mirror.owned")).all().get())
        .hasCauseInstanceOf(GroupAuthorizationException.class);

    await(here.transactor("mirror.owned#0").ready());
    send(there, "owned", 100, 200);
    await(second.caughtUp());

    assertThat(first.status().records()).isEqualTo(100);
    assertThat(values(here, "owned")).isEqualTo(numbers(0, 200));
    await(first.stop());
    await(second.stop());
  }

  @Test
  void isListedInTheCatalogAsEver() throws IOException {
    send(there, "listed", 0, 1);
    var run = here.run(mirror("listed"));
    try (var golden = getClass().getResourceAsStream("listing-1.json")) {
      var text =
          new String(golden.readAllBytes(), UTF_8).strip().replace("SOURCE", source.address());
      var catalog = ((Engine) here).context().node().catalog();
      eventually(() -> catalog.state().documents().get("mirror.listed").orElse("").equals(text));
    }
    await(run.stop());

    assertThat(await(Mirroring.list(here)))
        .filteredOn(each -> each.name().equals("listed"))
        .extracting(MirrorStatus::state, MirrorStatus::records)
        .containsExactly(tuple(State.STOPPED, 1L));
  }

  @Test
  void copiesRecordsWithNoKeyFromBeforeTheirTopicWasCompacted() {
    await(there.topic(text("keyless")).send(null, "old"));
    await(there.admin().alterTopic("keyless", Map.of("cleanup.policy", "compact"), Set.of()));

    once(mirror("keyless"));
    assertThat(values(here, "keyless")).containsExactly("old");
  }

  @Test
  void saysWhenRetentionHasPassedIt() {
    send(there, "kept", 0, 5);
    once(mirror("kept"));
    send(there, "kept", 5, 10);
    var before = Map.of(new TopicPartition("kept", 0), RecordsToDelete.beforeOffset(8));
    await(source.admin().deleteRecords(before).all().toCompletionStage());

    failureOf(mirror("kept"))
        .hasMessageContaining("kept-0 cannot be resumed at offset 5")
        .hasMessageContaining("everything before 8");
    once(mirror("kept").skipDeleted());

    assertThat(values(here, "kept")).containsExactly("0", "1", "2", "3", "4", "8", "9");
  }

  @Test
  void saysWhenATopicWasMadeAgainAndCopiesItAfreshOnceTheCopyIsDeleted() {
    send(there, "again", 0, 5);
    once(mirror("again"));
    await(there.admin().deleteTopic("again"));
    send(there, "again", 10, 20);

    failureOf(mirror("again")).hasMessageContaining("deleted and made again");
    assertThat(values(here, "again")).isEqualTo(numbers(0, 5));

    await(here.admin().deleteTopic("again"));
    once(mirror("again"));
    assertThat(values(here, "again")).isEqualTo(numbers(10, 20));
  }

  @Test
  void addsNothingToAnotherWritersRecords() {
    send(there, "taken", 0, 2);
    send(here, "taken", 7, 8);
    failureOf(mirror("taken")).hasMessageContaining("records that this mirror did not write");

    send(there, "shared", 0, 2);
    once(mirror("shared"));
    send(here, "shared", 7, 8);
    send(there, "shared", 2, 4);
    failureOf(mirror("shared")).hasMessageContaining("records that this mirror did not write");
    assertThat(values(here, "shared")).containsExactly("0", "1", "7");
  }

  @Test
  void goesOnAfterAbortedRecordsHere() {
    send(there, "retried", 0, 2);
    once(mirror("retried"));
    var aborted = here.transactor("left").begin();
    await(aborted.send(here.topic(text("retried")), "2", "2"));
    await(aborted.abort());
    send(there, "retried", 2, 5);
    await(there.admin().resetGroup("after", "retried", Start.offset(3)));

    once(mirror("retried"));

    assertThat(values(here, "retried")).isEqualTo(numbers(0, 5));
    assertThat(rest(here, "retried", "after")).isEqualTo(numbers(3, 5));
  }

  @Test
  void namesARecordThatIsTooLargeHere() {
    await(there.topic(text("large")).send("k", "x".repeat(2_000)));
    await(here.admin().createTopic("large", 1, Map.of("max.message.bytes", "1000")));

    failureOf(mirror("large")).hasMessageContainingAll("offset 0 of large-0", "max.message.bytes");
  }

  @Test
  void refusesWhatCannotBeCopied() {
    failureOf(mirror("misspelt")).hasMessageContaining("has no topic [misspelt]");
    await(here.admin().createTopic("itself", 1, Map.of()));
    failureOf(Mirror.from(target.address(), "itself").named("itself"))
        .hasMessageContaining("into itself");
    assertThatThrownBy(() -> Mirror.from("ada:secret@host:9092", "t"))
        .hasMessageContaining("HOST:PORT")
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> Mirror.from(source.address())).hasMessageContaining("needs a topic");
    assertThatThrownBy(() -> mirror("__groups")).hasMessageContaining("cannot copy");
  }

  private static Mirror mirror(String topic) {
    return Mirror.from(source.address(), topic).named(topic);
  }

  private static Mirroring once(Mirror mirror) {
    var run = here.run(mirror.once());
    await(run.done());
    return run;
  }

  private static AbstractThrowableAssert<?, ?> failureOf(Mirror mirror) {
    return assertThatThrownBy(() -> once(mirror)).cause();
  }

  private static void eventually(Callable<Boolean> condition) {
    Awaitility.await().atMost(Duration.ofSeconds(30)).until(condition);
  }

  /** All but the offsets. */
  private static List<List<Object>> contents(Suvanto engine, String topic) {
    return entries(engine, text(topic)).stream().map(BetweenEnginesTest::content).toList();
  }

  private static List<Object> content(Entry<String, String> entry) {
    return Arrays.asList(
        entry.partition(), entry.timestampMs(), entry.key(), entry.value(), entry.headers());
  }
}
