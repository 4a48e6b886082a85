package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.COUNTS;
import static dev.suvanto.tests.pipeline.Letters.OUT;
import static dev.suvanto.tests.pipeline.Letters.letter;
import static dev.suvanto.tests.pipeline.Letters.shown;
import static dev.suvanto.tests.pipeline.Letters.store;
import static dev.suvanto.tests.pipeline.Letters.text;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.OnError;
import dev.suvanto.ReadFailedException;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ErrorPolicyTest {
  private static final TopicSpec<String, String> IN = text("in", 1);

  private final SimulatedEngine kit = SimulatedEngine.start(1);
  private final Pipeline pipeline = Pipeline.named("test");
  private int failuresLeft = Integer.MAX_VALUE;

  private void failOn(String value) {
    if (value.equals("bad") && failuresLeft-- > 0) {
      throw new StackOverflowError("no good");
    }
  }

  /** A record is counted and copied before it fails, so that only a rollback can undo it. */
  private TestPipeline start(OnError policy, String... values) {
    var records = pipeline.from(IN);
    records.groupByKey().count("n").to(COUNTS);
    records.to(OUT);
    records.forEach((key, value) -> failOn(value));
    store(kit, IN, Stream.of(values).map(value -> letter("a", value, 1)).toList());
    return TestPipeline.start(kit, pipeline.options(options -> options.onError(policy)));
  }

  @Test
  void aRetryLeavesNoTraceOfTheAttemptsBefore() {
    failuresLeft = 3;

    var run = start(OnError.stopPartition(), "x", "bad", "y");

    assertThat(shown(run.read(OUT))).containsExactly("a=x", "a=bad", "a=y");
    assertThat(run.latest(COUNTS)).isEqualTo(Map.of("a", 3L));
  }

  @Test
  void aBackOffWithNoCeilingStillRetriesInAPipelineAndInAHandler() {
    var policy = OnError.stopPartition().backOff(ofSeconds(1), ChronoUnit.FOREVER.getDuration());
    failuresLeft = 2;
    assertThat(shown(start(policy, "bad").read(OUT))).containsExactly("a=bad");

    failuresLeft = 2;
    var reader = kit.engine().topic(IN).reader().stopAtEnd().onError(policy);
    kit.await(reader.forEach(entry -> failOn(entry.value())).done());
    assertThat(failuresLeft).isEqualTo(-1);
  }

  @Test
  void aTaskStopsBeforeTheRecordSaysWhyAndCanBeResumed() {
    var run = start(OnError.stopPartition(), "x", "bad", "y");

    assertThatThrownBy(run::settle)
        .isInstanceOf(ReadFailedException.class)
        .hasMessageContaining("failed 6 times on in-0 at offset 1");
    kit.advance(ofSeconds(5));
    assertThat(run.status().problems()).singleElement().asString().contains("no good");
    assertThat(run.status().lag()).isEqualTo(2);

    failuresLeft = 0;
    run.job().resume();
    assertThat(run.latest(COUNTS)).isEqualTo(Map.of("a", 3L));
  }

  @Test
  void theGroupsDescriptionSaysWhatATaskWaitsOnForEachOfItsInputs() {
    var other = text("other", 1);
    pipeline.from(IN).merge(pipeline.from(other)).forEach((key, value) -> failOn(value));
    store(kit, IN, List.of(letter("a", "x", 1)));
    store(kit, other, List.of(letter("a", "y", 2), letter("a", "bad", 3)));
    var policy = OnError.stopPartition().retries(1).backOff(ofSeconds(30), ofSeconds(30));
    kit.engine().run(pipeline.options(options -> options.onError(policy)));

    for (var state : List.of(GroupDescription.State.RETRYING, GroupDescription.State.STOPPED)) {
      kit.advance(ofSeconds(20));
      var rows = kit.await(kit.engine().admin().describeGroup("pipeline.test")).partitions();
      assertThat(rows)
          .hasSize(2)
          .allSatisfy(
              row -> {
                assertThat(row.state()).isEqualTo(state);
                assertThat(row.stuck()).isTrue();
                assertThat(row.waitingOn()).contains("other-0 at offset 1", "no good");
              });
      assertThat(rows.get(0).atOffset()).isEmpty();
      assertThat(rows.get(1).atOffset()).hasValue(1);
    }
  }

  @Test
  void aSkippedRecordLeavesNoTrace() {
    var run = start(OnError.skip().retries(1), "x", "bad", "y", "bad", "bad", "z");

    assertThat(shown(run.read(OUT))).containsExactly("a=x", "a=y", "a=z");
    assertThat(run.latest(COUNTS)).isEqualTo(Map.of("a", 3L));
    assertThat(run.status().tasks().get(0).failed()).isEqualTo(3);
  }

  @Test
  void deadLettersAreKeptOnceWithTheirPositions() {
    kit.await(
        kit.engine()
            .topic(TopicSpec.of("in", Codec.utf8(), Codec.bytes()))
            .send("a", new byte[] {-1}));

    var run = start(OnError.deadLetter("dead").retries(0), "x", "bad", "y");

    assertThat(run.read(TopicSpec.of("dead", Codec.utf8(), Codec.bytes())))
        .extracting(entry -> entry.header("suvanto.dead.offset").orElseThrow().text())
        .containsExactly("0", "2");
    assertThat(shown(run.read(OUT))).containsExactly("a=x", "a=y");
  }

  @Test
  void aFailureEndsTheJobOnRequest() {
    var run = start(OnError.fail().retries(0), "x", "bad");

    assertThatThrownBy(() -> kit.await(run.job().done())).hasMessageContaining("at offset 1");
    assertThat(run.status().lag()).isEqualTo(1);
  }

  @Test
  void aRecordThatCannotBeWrittenIsItsOwnFault() {
    pipeline.from(IN).to((key, value) -> text(value, 1).compacted());
    pipeline.options(options -> options.onError(OnError.skip().retries(0)));

    var run =
        TestPipeline.start(kit, pipeline)
            .sendAll(
                IN,
                List.of(
                    letter("a", "no such name", 1),
                    letter(null, "good", 2),
                    letter("a", "good", 3)));

    assertThat(shown(run.read(text("good", 1)))).containsExactly("a=good");
    assertThat(run.status().tasks().get(0).failed()).isEqualTo(2);
  }

  @Test
  void aFailureBetweenRecordsIsNeverSkipped() {
    pipeline.from(IN).groupByKey().count("n").toStream().forEach((key, count) -> failOn(key));
    var run = TestPipeline.start(kit, pipeline.options(options -> options.onError(OnError.skip())));

    assertThatThrownBy(() -> run.send(IN, "bad", "x")).hasMessageContaining("between records");

    failuresLeft = 0;
    run.job().resume();
    assertThat(run.settle().status().lag()).isZero();
  }

  @Test
  void aPositionLostToRetentionStopsTheTask() {
    var brief = text("brief", 1).retention(ofSeconds(5));
    var run = TestPipeline.start(kit, pipeline.from(brief).to(OUT)).send(brief, "a", "x");
    kit.await(run.job().stop());
    store(kit, brief, List.of(letter("a", "lost", 1)));
    kit.advance(Duration.ofMinutes(10));

    assertThatThrownBy(() -> run.restart().settle())
        .hasMessageContaining("cannot resume brief-0 at offset 1");
  }

  @Test
  void aFullDiskOnlyDelaysAJob() {
    var run =
        TestPipeline.start(kit, pipeline.from(IN).groupByKey().count("n").to(COUNTS))
            .send(IN, "a", "x");
    store(kit, IN, List.of(letter("a", "y", 1)));

    kit.faults().fillDisk();
    kit.advance(ofSeconds(20));
    kit.faults().freeDisk();

    assertThat(shown(run.read(COUNTS))).containsExactly("a=1", "a=2");
  }
}
