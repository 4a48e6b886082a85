package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.COUNTS;
import static dev.suvanto.tests.pipeline.Letters.OUT;
import static dev.suvanto.tests.pipeline.Letters.WINDOWS;
import static dev.suvanto.tests.pipeline.Letters.at;
import static dev.suvanto.tests.pipeline.Letters.letter;
import static dev.suvanto.tests.pipeline.Letters.shown;
import static dev.suvanto.tests.pipeline.Letters.store;
import static dev.suvanto.tests.pipeline.Letters.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Outgoing;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.EventStream;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.window.JoinWindow;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.streams.window.Windows;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventTimeTest {
  private static final TopicSpec<String, String> IN = text("in", 2);

  private final SimulatedEngine kit =
      SimulatedEngine.start(1, ConfigFactory.parseString("suvanto.pipeline.fetch-size = 1 KiB"));
  private final Pipeline pipeline = Pipeline.named("test");

  private static void countInTens(EventStream<String, String> events) {
    events.groupByKey().window(Windows.tumbling(ofMillis(10))).count("n").emitOnClose().to(WINDOWS);
  }

  @Test
  void underTheLongestIdleDelayAnEmptyPartitionIsStillWaitedFor() {
    countInTens(pipeline.from(IN).recordTime().repartition("all"));
    pipeline.options(options -> options.idleAfter(Duration.ofDays(365L * 10_000)));
    var run = TestPipeline.start(kit, pipeline);

    run.sendAll(IN, List.of(letter("a", "x", 100).toPartition(0)));
    kit.advance(ofSeconds(5));
    run.sendAll(IN, List.of(letter("a", "x", 2).toPartition(1)));

    assertThat(run.status().late()).isZero();
    assertThat(run.status().problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPartitionThatIsEmptyOrAllFilteredOutHoldsNoWindowOpen(boolean filtered) {
    countInTens(pipeline.from(IN).recordTime().filter((k, v) -> !v.isEmpty()).repartition("all"));
    var records = new ArrayList<Outgoing<String, String>>();
    List.of(1, 2, 11).forEach(ms -> records.add(letter("a", "x", ms).toPartition(0)));
    if (filtered) {
      records.add(letter("b", "", 1).toPartition(1));
    }

    var run = TestPipeline.start(kit, pipeline).sendAll(IN, records);

    assertThat(shown(run.read(WINDOWS))).containsExactly("a[0,10]=2");
    assertThat(run.restart().read(WINDOWS)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWindowStaysClosedThroughARestart(boolean repartitioned) {
    var events = pipeline.from(IN).recordTime();
    countInTens(repartitioned ? events.repartition("all") : events);
    var run =
        TestPipeline.start(kit, pipeline).send(IN, "a", "x", at(1)).send(IN, "a", "y", at(25));
    assertThat(shown(run.read(WINDOWS))).containsExactly("a[0,10]=1");

    kit.faults().crash();
    run.restart().send(IN, "a", "z", at(3));

    assertThat(run.read(WINDOWS)).isEmpty();
    assertThat(run.status().late()).isEqualTo(1);
    assertThat(run.late())
        .singleElement()
        .satisfies(
            late -> {
              assertThat(late.value()).isEqualTo("z".getBytes(UTF_8));
              assertThat(late.timestampMs()).isEqualTo(3);
              assertThat(late.header("suvanto.late.offset")).isPresent();
            });
  }

  @Test
  void aBacklogIsNotLateWhereOnePartitionIsReadMuchFaster() {
    var in = text("backlog", 4);
    var expected = new HashMap<Windowed<String>, Long>();
    for (int ms = 0; ms < 600; ms++) {
      var records = new ArrayList<Outgoing<String, String>>();
      for (int partition = ms % 100 == 0 ? 0 : 1; partition < 4; partition++) {
        String group = "g" + (ms + partition) % 5;
        records.add(letter("k", group, ms).toPartition(partition));
        expected.merge(new Windowed<>(group, ms / 10 * 10L, ms / 10 * 10L + 10), 1L, Long::sum);
      }
      store(kit, in, records);
    }
    countInTens(
        pipeline
            .from(in)
            .recordTime()
            .selectKey(v -> v)
            .keyCodec(Codec.utf8())
            .repartition("by-group"));
    pipeline.options(options -> options.commitEvery(ofMillis(0)).idleAfter(ofMillis(0)));

    var run = TestPipeline.start(kit, pipeline).send(in, "k", "last", at(1_000));

    assertThat(run.latest(WINDOWS)).isEqualTo(expected);
    assertThat(run.late()).isEmpty();
  }

  @Test
  void aRecordIsLateByItsOwnPartitionAndNotByAnother() {
    countInTens(pipeline.from(IN).recordTime().repartition("all"));
    store(
        kit,
        IN,
        List.of(
            letter("b", "x", 25).toPartition(0),
            letter("a", "late", 3).toPartition(0),
            letter("a", "in time", 4).toPartition(1)));

    var run = TestPipeline.start(kit, pipeline);

    assertThat(shown(run.read(WINDOWS))).containsExactly("a[0,10]=1");
    assertThat(run.late()).extracting(late -> late.timestampMs()).containsExactly(3L);
  }

  @Test
  void storedRecordsCrossARepartitionInTheOrderOfTheirTimes() {
    for (int ms = 0; ms < 100; ms++) {
      store(kit, IN, List.of(letter("k", "" + ms, ms).toPartition(ms % 7 == 0 ? 0 : 1)));
    }
    pipeline.from(IN).repartition("one", 1).to(OUT);

    var entries = TestPipeline.start(kit, pipeline).read(OUT);

    assertThat(entries).hasSize(100).extracting(entry -> entry.timestampMs()).isSorted();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void aStoredTableIsLoadedBeforeAStreamJoinsIt(int tablePartitions) {
    var names = text("names", tablePartitions);
    var events = new ArrayList<Outgoing<String, String>>();
    var expected = new HashMap<String, String>();
    for (int i = 0; i < 60; i++) {
      store(kit, names, List.of(letter("k" + i, "v" + i, i % 2 == 0 ? 1 : 1_000)));
      events.add(letter("k" + i, "e", 2));
      expected.put("k" + i, "ev" + i);
    }
    store(kit, IN, events);
    pipeline.from(IN).join(pipeline.table(names), (event, name) -> event + name).to(OUT);

    assertThat(TestPipeline.start(kit, pipeline).latest(OUT)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void aTableWithAnEventTimeIsJoinedAsItWasThen(int tablePartitions) {
    var names = text("names", tablePartitions);
    store(kit, IN, List.of(letter("k", "a", 0), letter("k", "b", 2), letter("k", "c", 5)));
    store(kit, names, List.of(letter("k", "1", 1), letter("k", "5", 5), letter("k", "9", 9)));
    pipeline.from(IN).leftJoin(pipeline.table(names).recordTime(), (e, name) -> e + name).to(OUT);

    assertThat(shown(TestPipeline.start(kit, pipeline).read(OUT)))
        .containsExactly("k=anull", "k=b1", "k=c5");
  }

  @Test
  void aTableDerivedThroughTheSameTasksIsLoadedFirstToo() {
    var names = text("names", 2);
    store(kit, names, List.of(letter("a", "d", 1), letter("d", "d", 1)));
    store(kit, IN, List.of(letter("d", "e", 2)));
    var table = pipeline.table(names);
    var counts = table.groupBy(name -> name).keyCodec(Codec.utf8()).count("n");
    pipeline
        .from(IN)
        .join(table, (e, name) -> name)
        .leftJoin(counts, (name, n) -> name + n)
        .to(OUT);

    assertThat(shown(TestPipeline.start(kit, pipeline).read(OUT))).containsExactly("d=d2");
  }

  @Test
  void aLeftJoinOfStoredStreamsEmitsNoSpuriousNull() {
    var left = text("left", 1);
    var right = text("right", 1);
    store(kit, left, List.of(letter("k", "A", 0), letter("j", "B", 0)));
    store(kit, right, List.of(letter("m", "q", 50), letter("k", "x", 90), letter("m", "r", 200)));
    pipeline
        .from(left)
        .recordTime()
        .leftJoin(
            "j",
            pipeline.from(right).recordTime(),
            JoinWindow.of(ofMillis(0), ofMillis(100)),
            (l, r) -> l + r)
        .to(OUT);

    assertThat(shown(TestPipeline.start(kit, pipeline).read(OUT)))
        .containsExactly("k=Ax", "j=Bnull");
  }

  @Test
  void aCountIsNotRepeatedByACrashAtAnyMoment() {
    pipeline.from(IN).groupByKey().count("n").to(COUNTS);
    var run = TestPipeline.start(kit, pipeline).send(IN, "a", "x");

    for (long count = 2; count < 8; count++) {
      store(kit, IN, List.of(letter("a", "x", 0)));
      kit.advance(ofMillis(4 * (count - 2)));
      kit.faults().crash();
      assertThat(run.restart().latest(COUNTS)).isEqualTo(Map.of("a", count));
    }
  }

  @Test
  void aBoundedRunClosesItsWindowsForGood() {
    countInTens(pipeline.from(IN).recordTime().repartition("all"));
    pipeline.options(options -> options.untilEnd());
    store(kit, IN, List.of(letter("a", "x", 1), letter("a", "x", 12)));
    var run = TestPipeline.start(kit, pipeline);
    kit.await(run.job().done());
    assertThat(shown(run.read(WINDOWS))).containsExactly("a[0,10]=1", "a[10,20]=1");

    store(kit, IN, List.of(letter("a", "x", 15), letter("a", "x", 22)));
    kit.await(run.restart().job().done());

    assertThat(shown(run.read(WINDOWS))).containsExactly("a[20,30]=1");
    assertThat(run.status().late()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void wallTimeClosesTheLastWindowOnlyOnRequest(boolean requested) {
    countInTens(pipeline.from(IN).recordTime().repartition("all"));
    pipeline.options(options -> requested ? options.followWallTimeAfter(ofSeconds(30)) : options);
    var run = TestPipeline.start(kit, pipeline).send(IN, "a", "x", at(1));
    assertThat(run.read(WINDOWS)).isEmpty();

    kit.advance(ofSeconds(30));

    assertThat(run.read(WINDOWS)).hasSize(requested ? 1 : 0);
  }
}
