package dev.suvanto.engine.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.KeyRange;
import dev.suvanto.KeyValue;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.SimulatedEngine;
import dev.suvanto.Table;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class TableTest {
  static final TopicSpec<String, String> PRICES =
      TopicSpec.of("prices", Codec.utf8(), Codec.utf8());

  private final SimulatedEngine sim = new SimulatedEngine(1);

  static void assertRefused(ThrowingCallable call, Reason reason, String words) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            RefusedException.class, refusal -> assertThat(refusal.reason()).isEqualTo(reason))
        .hasMessageContaining(words);
  }

  private <K, V> Table<K, V> open(TopicSpec<K, V> spec) {
    return sim.await(sim.engine().table(spec).ready());
  }

  private Position send(String key, String value) {
    return sim.await(sim.topic(PRICES).send(key, value));
  }

  @Test
  void holdsTheLatestValueOfEachKeyAndPassesOverRecordsWithoutOne() {
    send("a", "1");
    send("b", "2");
    send(null, "keyless");
    var table = open(PRICES);
    send("a", "3");
    send("b", null);
    send("", "");
    sim.settle();

    assertThat(table.scan()).containsExactly(new KeyValue<>("", ""), new KeyValue<>("a", "3"));
    assertThat(table.get("b")).isEmpty();
    assertThat(table.containsKey("a")).isTrue();
    assertThat(table.size()).isEqualTo(2);
  }

  @Test
  void refusesReadsUntilItIsReadyEvenIfAnotherHandleIs() {
    var first = open(PRICES);
    send("a", "1");
    var second = sim.engine().table(PRICES);

    assertRefused(() -> second.get("a"), Reason.UNAVAILABLE, "ready()");
    assertRefused(second::size, Reason.UNAVAILABLE, "still loading");
    assertRefused(second::scan, Reason.UNAVAILABLE, "'prices'");
    while (!second.isReady()) {
      assertThat(sim.scheduler().step()).isTrue();
    }
    assertThat(second.get("a")).contains("1");
    assertThat(first.isReady()).isTrue();
  }

  @Test
  void handlesShareOneCopyThatOutlivesAllButTheLast() {
    var arrays = new byte[2][];
    send("a", "1");
    var first = open(TopicSpec.of("prices", Codec.utf8(), revealing(arrays, 0)));
    var second = open(TopicSpec.of("prices", Codec.utf8(), revealing(arrays, 1)));
    assertThat(first.get("a")).isEqualTo(second.get("a"));
    assertThat(arrays[0]).isSameAs(arrays[1]);

    first.close();
    first.close();
    assertRefused(() -> first.get("a"), Reason.CLOSED, "closed");
    assertThat(sim.await(second.getAtLeast("a", send("a", "22")))).contains(2);
    second.close();
    assertThat(open(PRICES).get("a")).contains("22");
  }

  /** Decodes a value to its length, and shows which array it lay in. */
  static Codec<Integer> revealing(byte[][] arrays, int index) {
    return new Codec<>() {
      @Override
      public byte[] encode(Integer length) {
        return new byte[length];
      }

      @Override
      public Integer decode(byte[] data, int start, int length) {
        arrays[index] = data;
        return length;
      }
    };
  }

  @Test
  void aTinyTableOfAThousandPartitionsStaysTiny() {
    var arrays = new byte[1][];
    var spec = TopicSpec.of("wide", Codec.utf8(), revealing(arrays, 0)).partitions(1_000);
    sim.await(sim.topic(spec).send("a", 5));

    assertThat(open(spec).get("a")).contains(5);
    assertThat(arrays[0].length).isLessThan(1_024);
  }

  @Test
  void holdsValuesOfSeveralMegabytes() {
    var spec = PRICES.setting("max.message.bytes", "7000000");
    var large = "x".repeat(6_000_000);
    var table = open(spec);
    send("a", large + "1");

    assertThat(sim.await(table.getAtLeast("a", send("a", large + "2")))).contains(large + "2");
  }

  @Test
  void readsRangesInTheOrderOfTheKeysCodec() {
    var spec = TopicSpec.of("numbers", Codec.int64(), Codec.utf8()).partitions(3);
    var records = LongStream.range(-200, 200).mapToObj(n -> Outgoing.of(n, "v")).toList();
    sim.await(sim.topic(spec).sendAll(records));
    var table = open(spec);

    assertThat(table.range(-2L, 2L).map(KeyValue::key)).containsExactly(-2L, -1L, 0L, 1L);
    assertThat(table.range(KeyRange.above(-2L).andAtMost(1L).descending()).map(KeyValue::key))
        .containsExactly(1L, 0L, -1L);
    assertThat(table.range(KeyRange.below(-198L)).map(KeyValue::key)).containsExactly(-200L, -199L);
    assertThat(table.range(KeyRange.atMost(500L).descending()).limit(1).map(KeyValue::key))
        .containsExactly(199L);
    assertThat(table.range(5L, -5L)).isEmpty();
  }

  @Test
  void readsTextByPrefix() {
    List.of("ab", "a", "abé", "abc", "ac", "b").forEach(key -> send(key, "v"));
    var table = open(PRICES);

    assertThat(table.prefix("ab").map(KeyValue::key)).containsExactly("ab", "abc", "abé");
    assertThat(table.prefix("abcd")).isEmpty();
    assertThat(table.prefix("")).hasSize(6);
  }

  @Test
  void laterRangeReadsDoNotSortAgainAndOutliveAFailedComparison() {
    var comparisons = new AtomicInteger();
    var broken = new AtomicBoolean();
    var keys =
        new Codec<Long>() {
          @Override
          public byte[] encode(Long key) {
            return Codec.int64().encode(key);
          }

          @Override
          public Long decode(byte[] data, int start, int length) {
            return Codec.int64().decode(data, start, length);
          }

          @Override
          public int compare(byte[] left, byte[] right) {
            if (broken.get()) {
              throw new IllegalStateException("cannot compare");
            }
            comparisons.incrementAndGet();
            return Arrays.compareUnsigned(left, right);
          }
        };
    var spec = TopicSpec.of("numbers", keys, Codec.utf8());
    var topic = sim.topic(spec);
    sim.await(
        topic.sendAll(LongStream.range(0, 20_000).mapToObj(n -> Outgoing.of(2 * n, "v")).toList()));
    var table = open(spec);
    assertThat(table.range(100L, 104L)).hasSize(2);

    comparisons.set(0);
    sim.await(table.getAtLeast(101L, sim.await(topic.send(101L, "v"))));
    assertThat(table.range(100L, 104L)).hasSize(3);
    assertThat(comparisons.get()).isLessThan(200);

    broken.set(true);
    sim.await(table.getAtLeast(103L, sim.await(topic.send(103L, "v"))));
    assertThatThrownBy(() -> table.range(100L, 104L).toList()).hasMessage("cannot compare");
    broken.set(false);
    assertThat(table.range(100L, 104L)).hasSize(4);

    // More new keys than the index takes notes of.
    sim.await(
        topic.sendAll(
            LongStream.range(0, 20_000).mapToObj(n -> Outgoing.of(2 * n + 1, "v")).toList()));
    sim.settle();
    assertThat(table.scan().map(KeyValue::key).toList())
        .isEqualTo(LongStream.range(0, 40_000).boxed().toList());
  }

  @Test
  void readsItsWriteWithoutWaitingForReady() {
    var position = send("a", "1");

    assertThat(sim.await(sim.engine().table(PRICES).getAtLeast("a", position))).contains("1");
  }

  @Test
  void refusesAtOnceAPositionThatCannotCome() {
    send("a", "1");
    var table = open(PRICES);
    long startMs = sim.scheduler().clock().nowMs();

    for (var position :
        List.of(
            new Position("prices", 0, 1),
            new Position("prices", 0, Long.MAX_VALUE),
            new Position("prices", 0, -1),
            new Position("prices", 1, 0),
            new Position("other", 0, 0))) {
      assertRefused(
          () -> sim.await(table.getAtLeast("a", position)), Reason.INVALID, position.toString());
    }
    assertThat(sim.scheduler().clock().nowMs()).isEqualTo(startMs);
  }

  @Test
  void refusesMoreWaitingReadsThanItsLimit() {
    var small = new SimulatedEngine(2, 0, "suvanto.table.max-waiting = 2");
    var position = small.await(small.topic(PRICES).send("a", "1"));
    var table = small.await(small.engine().table(PRICES).ready());
    var first = table.getAtLeast("a", position);
    table.getAtLeast("a", position);
    var third = table.getAtLeast("a", position);

    assertRefused(() -> small.await(third), Reason.UNAVAILABLE, "max-waiting");
    assertThat(small.await(first)).contains("1");
  }

  @Test
  void failsWhenItsTopicIsDeletedAndDoesNotFollowANewOneOfThatName() {
    send("a", "1");
    var table = open(PRICES);
    var subscription = table.subscribe(change -> {});
    sim.await(sim.context().node().catalog().deleteTopic("prices"));
    sim.settle();

    assertRefused(() -> sim.await(subscription.done()), Reason.NOT_FOUND, "'prices' has stopped");
    assertThat(open(PRICES).size()).isZero();
    assertRefused(() -> table.get("a"), Reason.NOT_FOUND, "deleted");
    assertRefused(() -> sim.await(table.ready()), Reason.NOT_FOUND, "deleted");
  }

  @Test
  void failsOnDamagedData() throws IOException {
    send("a", "x".repeat(10_000));
    var topic = sim.context().node().catalog().state().existingTopic("prices");
    sim.restart();
    var folder = sim.storage().folder(topic.partition(0).folder());
    for (var name : folder.list()) {
      if (folder.read(name).orElseThrow().length > 10_000) {
        folder.flipBit(name, 5_000, 0);
      }
    }
    var table = sim.engine().table(PRICES);

    assertRefused(() -> sim.await(table.ready()), Reason.DAMAGED, "offset 0");
    assertRefused(() -> table.get("a"), Reason.DAMAGED, "'prices' has stopped");
  }

  @Test
  void failsWhenItsSpecDoesNotFitTheTopic() {
    send("a", "1");
    var table = sim.engine().table(PRICES.partitions(9));

    assertRefused(() -> sim.await(table.ready()), Reason.CONFLICT, "prices");
    assertRefused(() -> table.get("a"), Reason.CONFLICT, "prices");
  }

  @Test
  void closesWithItsEngine() {
    var engine = sim.engine();
    var table = open(PRICES);
    var subscription = table.subscribe(change -> {});
    sim.restart();

    assertRefused(() -> table.get("a"), Reason.CLOSED, "engine is closed");
    assertThat(sim.await(subscription.done())).isNull();
    assertRefused(() -> sim.await(engine.table(PRICES).ready()), Reason.CLOSED, "closed");
  }
}
