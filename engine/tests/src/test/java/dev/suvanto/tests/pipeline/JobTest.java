package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.COUNTS;
import static dev.suvanto.tests.pipeline.Letters.OUT;
import static dev.suvanto.tests.pipeline.Letters.at;
import static dev.suvanto.tests.pipeline.Letters.letter;
import static dev.suvanto.tests.pipeline.Letters.shown;
import static dev.suvanto.tests.pipeline.Letters.store;
import static dev.suvanto.tests.pipeline.Letters.text;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.time.temporal.ChronoUnit.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.Start;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.Pipelines;
import dev.suvanto.streams.job.JobOptions;
import dev.suvanto.streams.job.JobStatus;
import dev.suvanto.streams.window.Windows;
import dev.suvanto.testkit.RealEngine;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobTest {
  private static final TopicSpec<String, String> IN = text("in", 2);

  private final SimulatedEngine kit = SimulatedEngine.start(1);
  private final Pipeline pipeline = Pipeline.named("test");

  private static Pipeline counting(String store) {
    return Pipeline.named("test").from(IN).groupByKey().count(store).to(COUNTS);
  }

  private static Pipeline regrouping() {
    return Pipeline.named("test")
        .from(IN)
        .groupBy(v -> v)
        .keyCodec(Codec.utf8())
        .count("n")
        .to(COUNTS);
  }

  private void countOnceAndStop() {
    kit.await(TestPipeline.start(kit, counting("n")).send(IN, "a", "x").job().stop());
  }

  @Test
  void itRunsOnARealEngineThroughAPowerCut() {
    try (var real = RealEngine.start()) {
      var run = TestPipeline.start(real, regrouping()).send(IN, "a", "x").send(IN, "d", "x");

      real.faults().powerCut();

      assertThat(run.restart().send(IN, "b", "x").latest(COUNTS)).isEqualTo(Map.of("x", 3L));
    }
  }

  @Test
  void aQuietPipelineCommitsWithoutWaitingForItsInterval() {
    var run = TestPipeline.start(kit, regrouping().options(o -> o.commitEvery(ofSeconds(30))));
    var before = run.settle().status().tasks().get(0).committedAt().orElseThrow();
    var sent = kit.now();

    run.send(IN, "a", "x");

    assertThat(before).isBefore(sent);
    assertThat(Duration.between(sent, kit.now())).isLessThan(ofMillis(30));
  }

  @Test
  void aCommitIntervalThatNoTransactionCouldSpanIsRefusedAtTheStart() {
    var longest = Duration.ofMinutes(14);
    var tooLong = counting("n").options(o -> o.commitEvery(longest.plusMillis(1)));

    assertThatThrownBy(() -> TestPipeline.start(kit, tooLong))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("commit every PT14M0.001S", "suvanto.transactions.max-timeout");

    var run = TestPipeline.start(kit, counting("n").options(o -> o.commitEvery(longest)));
    assertThat(run.send(IN, "a", "x").latest(COUNTS)).isEqualTo(Map.of("a", 1L));
  }

  @Test
  void timesThatWouldOverflowAreRefused() {
    var options = JobOptions.defaults();
    for (var span : List.of(ofMillis(-1), ofMillis(Long.MAX_VALUE), FOREVER.getDuration())) {
      assertThatThrownBy(() -> options.idleAfter(span)).hasMessageContaining("idle delay must be");
      assertThatThrownBy(() -> options.commitEvery(span)).hasMessageContaining("interval must be");
      assertThatThrownBy(() -> options.followWallTimeAfter(span))
          .hasMessageContaining("wall time must be");
    }
  }

  @Test
  void anIdlePipelineWritesNothing() {
    var run = TestPipeline.start(kit, regrouping()).send(IN, "a", "x").settle();
    var before = run.status().tasks().stream().map(JobStatus.Task::committedAt).toList();

    kit.advance(Duration.ofMinutes(1));

    assertThat(run.status().tasks()).extracting(JobStatus.Task::committedAt).isEqualTo(before);
  }

  @Test
  void itsStatusShowsCountsWatermarksAndLag() {
    var run = TestPipeline.start(kit, counting("n")).send(IN, "a", "x", at(7));
    assertThat(run.status().recordsPerSecond()).isPositive();
    assertThat(run.status().tasks())
        .extracting(JobStatus.Task::state)
        .containsOnly(JobStatus.State.RUNNING);

    kit.await(run.job().stop());
    store(kit, IN, List.of(letter("a", "y", 8), letter("a", "z", 9)));

    var pipelines = Pipelines.of(kit.engine());
    var status = kit.await(pipelines.status("test"));
    assertThat(kit.await(pipelines.list())).containsExactly("test");
    assertThat(status.lag()).isEqualTo(2);
    assertThat(status.watermark()).contains(at(7));
    assertThat(status.recordsPerSecond()).isZero();
    assertThat(status.diagram().mermaid()).isEqualTo(counting("n").mermaid());
    assertThat(status.tasks()).extracting(JobStatus.Task::read).containsExactlyInAnyOrder(0L, 1L);
    assertThat(status.tasks()).extracting(JobStatus.Task::node).containsOnly(Optional.empty());
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3}) // With 3 partitions, a repartition lies before the join.
  void aTableThatStandsStillDoesNotHoldItsWatermark(int partitions) {
    var rates = text("rates", partitions).compacted();
    var stream = text("stream", partitions == 2 ? 2 : 4);
    pipeline.from(stream).join(pipeline.table(rates), String::concat).to(OUT);
    var run = TestPipeline.start(kit, pipeline).send(rates, "a", "rate", at(1));
    assertThat(run.status().watermark()).isEmpty();

    run.send(stream, "a", "x", at(7)).send(stream, "a", "y", at(9));
    assertThat(run.status().watermark()).contains(at(9));
  }

  @Test
  void withOnlyTablesItsWatermarkIsTheirs() {
    var rates = text("rates", 1).compacted();
    pipeline.table(rates).stored("rows");
    var run = TestPipeline.start(kit, pipeline).send(rates, "a", "rate", at(1));
    assertThat(run.status().watermark()).contains(at(1));
  }

  @Test
  void itsMermaidShowsStepsEdgesAndStores() {
    pipeline.from(IN).filter((key, value) -> true).groupByKey().count("n").to(COUNTS);

    assertThat(pipeline.mermaid())
        .isEqualTo(
            """
            flowchart TD
              t0[("n")]
              s0(["in-source: stream of in"])
              s1["filter#35;1: filter"]
              s0 --> s1
              s2["n: count"]
              s1 --> s2
              s2 -.- t0
              s3(["counts-sink: to counts"])
              s2 --> s3
            """);
  }

  @Test
  void itsStatusShowsHowFarATableIsRead() {
    var run = TestPipeline.start(kit, pipeline.table(IN).to(OUT)).send(IN, "a", "x").settle();
    kit.await(run.job().stop());
    store(kit, IN, List.of(letter("a", "y", 8)));

    assertThat(kit.await(Pipelines.of(kit.engine()).status("test")).lag()).isEqualTo(1);
  }

  @Test
  void recordsGoToChosenTopicsWithTheirHeaders() {
    pipeline.from(IN).repartition("all").to((key, value) -> text("to-" + value, 1));

    var run =
        TestPipeline.start(kit, pipeline)
            .sendAll(
                IN,
                List.of(
                    letter("a", "x", 1).header("h", "1"),
                    letter("a", "y", 2),
                    letter("a", "x", 3)));

    assertThat(run.read(text("to-x", 1)))
        .extracting(entry -> entry.timestampMs() + ":" + entry.headers())
        .containsExactly("1:[h=1]", "3:[]");
    assertThat(shown(run.read(text("to-y", 1)))).containsExactly("a=y");
  }

  @Test
  void oneRecordMayEmitMoreThanTheSendBufferHolds() {
    var settings = ConfigFactory.parseString("suvanto.producer.buffer-size = 4 MiB");
    var small = SimulatedEngine.start(1, settings);
    pipeline.from(IN).flatMapValues(value -> Collections.nCopies(1_000, value)).to(OUT);

    var run = TestPipeline.start(small, pipeline).send(IN, "a", "x".repeat(10_000));

    assertThat(run.read(OUT)).hasSize(1_000);
  }

  @Test
  void aRepartitionIsNotReplacedWhileItHoldsRecords() {
    pipeline.from(IN).repartition("all").forEach((key, value) -> assertThat(value).isEmpty());
    var run = TestPipeline.start(kit, pipeline);
    assertThatThrownBy(() -> run.send(IN, "a", "x")).hasCauseInstanceOf(AssertionError.class);
    kit.await(run.job().stop());
    var edited = Pipeline.named("test").from(IN).repartition("all", 3).to(OUT);

    assertThatThrownBy(() -> TestPipeline.start(kit, edited))
        .hasMessageContaining("still holds records that the edited steps would not read");

    var mended = Pipeline.named("test").from(IN).repartition("all").to(OUT);
    kit.await(TestPipeline.start(kit, mended).settle().job().stop());
    assertThat(shown(TestPipeline.start(kit, edited).send(IN, "a", "y").read(OUT)))
        .containsExactly("a=x", "a=y");
  }

  @Test
  void aLargeStoreCountsRecordsWithAndWithoutKeys() {
    var in = text("one", 1);
    var records =
        IntStream.range(0, 6_000)
            .mapToObj(i -> letter(i % 6 == 0 ? null : "k" + i, "x", 1))
            .toList();
    pipeline.from(in).groupByKey().count("n").to(COUNTS);

    var counts =
        TestPipeline.start(kit, pipeline).sendAll(in, records).sendAll(in, records).latest(COUNTS);

    assertThat(counts.values()).hasSize(5_000).containsOnly(2L);
  }

  @Test
  void aGlobalTableIsLoadedFirstAndThenFollowed() {
    var names = text("names", 3);
    store(kit, names, List.of(letter("x", "old", 9)));
    store(kit, IN, List.of(letter("a", "x", 1)));
    pipeline.from(IN).join(pipeline.globalTable(names), (k, v) -> v, (v, name) -> name).to(OUT);

    var run =
        TestPipeline.start(kit, pipeline)
            .settle()
            .send(names, "x", "new")
            .settle()
            .send(IN, "a", "x");

    assertThat(shown(run.read(OUT))).containsExactly("a=old", "a=new");
  }

  @Test
  void timersFireOnBothKindsOfTime() {
    var in = text("one", 1);
    pipeline
        .from(in)
        .<String, String>process(
            "ticks",
            context -> {
              context.everyWallTime(Duration.ofMinutes(1), now -> context.emit("wall", "tick"));
              context.everyEventTime(ofMillis(10), now -> context.emit("event", "tick"));
              return (key, value, timestampMs) -> {};
            })
        .to(OUT);
    var run =
        TestPipeline.start(kit, pipeline).send(in, "a", "x", at(1)).send(in, "a", "x", at(10));
    assertThat(shown(run.read(OUT))).isNotEmpty().containsOnly("event=tick");

    kit.advance(Duration.ofMinutes(2));

    assertThat(shown(run.read(OUT))).containsExactly("wall=tick", "wall=tick");
  }

  @Test
  void atLeastOnceStillCountsExactly() {
    var run =
        TestPipeline.start(kit, regrouping().options(o -> o.atLeastOnce())).send(IN, "a", "x");

    kit.faults().crash();

    assertThat(run.restart().send(IN, "a", "x").latest(COUNTS)).isEqualTo(Map.of("x", 2L));
  }

  @Test
  void itStartsWhereItIsAskedToAndOnlyTheFirstTime() {
    store(kit, IN, List.of(letter("a", "old", 1)));
    pipeline.from(IN).to(OUT).options(options -> options.startAt(Start.newest()));
    var run = TestPipeline.start(kit, pipeline);
    kit.await(run.job().stop());

    store(kit, IN, List.of(letter("a", "new", 2)));

    assertThat(shown(run.restart().read(OUT))).containsExactly("a=new");
  }

  @Test
  void reprocessingStartsFromNothing() {
    var run = TestPipeline.start(kit, regrouping()).send(IN, "a", "x").send(IN, "a", "x");
    assertThatThrownBy(() -> kit.await(Pipelines.of(kit.engine()).reset("test")))
        .hasMessageContaining("cannot be reset while it runs");
    assertThat(shown(run.read(COUNTS))).containsExactly("x=1", "x=2");

    kit.await(kit.await(run.job().reprocess()).caughtUp());

    assertThat(shown(run.restart().read(COUNTS))).last().isEqualTo("x=2");
    assertThat(run.status().tasks().get(0).read() + run.status().tasks().get(1).read())
        .isEqualTo(2);
  }

  @Test
  void stateExpiresBesideATableThatNoLongerChanges() {
    var in = text("in", 1);
    var names = text("names", 1);
    store(kit, names, List.of(letter("a", "x", 0), letter("d", "y", 0)));
    pipeline
        .from(in)
        .recordTime()
        .join(pipeline.table(names), String::concat)
        .groupByKey()
        .count("n")
        .expireAfter(ofSeconds(1));
    var run = TestPipeline.start(kit, pipeline).send(in, "a", "x", at(1));
    var counts = run.job().queries().keyValue("n", Codec.utf8(), Codec.int64());
    assertThat(kit.await(counts.get("a"))).contains(1L);

    run.send(in, "d", "x", at(5_000)).settle();

    assertThat(kit.await(counts.get("a"))).isEmpty();
    assertThat(kit.await(counts.get("d"))).contains(1L);
  }

  @Test
  void namedStateSurvivesAnEdit() {
    countOnceAndStop();
    var more = text("also", 2);
    pipeline
        .from(more)
        .merge(pipeline.from(IN).filter((k, v) -> true))
        .groupByKey()
        .count("n")
        .to(COUNTS);

    var run = TestPipeline.start(kit, pipeline).send(more, "a", "x");

    assertThat(shown(run.read(COUNTS))).containsExactly("a=1", "a=2");
  }

  @Test
  void anEditThatDoesNotFitItsStateIsRefusedByName() {
    countOnceAndStop();
    pipeline
        .from(IN)
        .recordTime()
        .groupByKey()
        .window(Windows.tumbling(ofSeconds(1)))
        .count("n")
        .to(Letters.WINDOWS);

    assertThatThrownBy(() -> TestPipeline.start(kit, pipeline))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("store 'n' holds a key-value store");
    assertThatThrownBy(() -> TestPipeline.start(kit, counting("renamed")))
        .hasMessageContaining("store 'n' holds state, and no step of that name is left");
    assertThat(TestPipeline.start(kit, counting("n")).send(IN, "a", "x").latest(COUNTS))
        .containsEntry("a", 2L);
  }

  @Test
  void stateIsDroppedOnRequestAlsoAfterACrash() {
    TestPipeline.start(kit, counting("n")).send(IN, "a", "x");
    kit.faults().crash();
    kit.faults().restart();

    var run = TestPipeline.start(kit, counting("renamed").options(o -> o.dropState("n")));

    assertThat(shown(run.send(IN, "a", "x").read(COUNTS))).containsExactly("a=1", "a=1");
  }

  @Test
  void morePartitionsStopAJobWithStateAndNotOneWithout() {
    var counter = TestPipeline.start(kit, counting("n")).send(IN, "a", "x");
    var copier = TestPipeline.start(kit, Pipeline.named("copy").from(IN).to(OUT));

    kit.await(kit.engine().admin().addPartitions("in", 3, true));

    assertThatThrownBy(() -> kit.await(counter.job().done()))
        .hasMessageContaining("store 'n' is kept in 2 partition(s)");
    copier.sendAll(IN, List.of(letter("b", "y", 1).toPartition(2)));
    assertThat(shown(copier.read(OUT))).containsExactly("a=x", "b=y");
  }

  @Test
  void itRunsOnlyOnceOnAnEngineAndUnderAUsableName() {
    TestPipeline.start(kit, counting("n"));

    assertThatThrownBy(() -> kit.engine().run(counting("n"))).hasMessageContaining("already runs");
    assertThatThrownBy(() -> kit.engine().run(Pipeline.named("a.b").from(IN).to(OUT)))
        .hasMessageContaining("cannot be named 'a.b'");
  }
}
