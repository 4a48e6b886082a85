package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.COUNTS;
import static dev.suvanto.tests.pipeline.Letters.OUT;
import static dev.suvanto.tests.pipeline.Letters.WINDOWS;
import static dev.suvanto.tests.pipeline.Letters.at;
import static dev.suvanto.tests.pipeline.Letters.letter;
import static dev.suvanto.tests.pipeline.Letters.shown;
import static dev.suvanto.tests.pipeline.Letters.store;
import static dev.suvanto.tests.pipeline.Letters.text;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.streams.window.Windows;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The less usual forms of the DSL's steps. */
class OverloadsTest {
  private static final TopicSpec<String, String> IN = text("in", 1);

  private final SimulatedEngine kit = SimulatedEngine.start(1);
  private final Pipeline pipeline = Pipeline.named("test");

  @Test
  void aTableIsMappedAndGroupedByKeyAndValue() {
    pipeline
        .table(IN)
        .mapValues((key, value) -> key.length() + value)
        .valueCodec(Codec.utf8())
        .groupBy((key, value) -> key.charAt(0) + value)
        .keyCodec(Codec.utf8())
        .count("n")
        .to(COUNTS);

    var run = TestPipeline.start(kit, pipeline).send(IN, "ab", "x").send(IN, "ac", "x");

    assertThat(run.latest(COUNTS)).isEqualTo(Map.of("a2x", 2L));
    assertThat(run.send(IN, "ac", "y").latest(COUNTS))
        .containsEntry("a2x", 1L)
        .containsEntry("a2y", 1L);
  }

  @Test
  void aStreamIsGroupedByKeyAndValue() {
    pipeline
        .from(IN)
        .groupBy((key, value) -> key + value)
        .keyCodec(Codec.utf8())
        .count("n")
        .to(COUNTS);

    var run = TestPipeline.start(kit, pipeline).send(IN, "a", "bc").send(IN, "ab", "c");

    assertThat(run.latest(COUNTS)).isEqualTo(Map.of("abc", 2L));
  }

  @Test
  void aPartitionerPlacesEachRecord() {
    var wide = text("wide", 3);
    pipeline.from(IN).to(wide, (key, value, partitions) -> partitions - value.length());

    var run = TestPipeline.start(kit, pipeline).send(IN, "a", "x").send(IN, "a", "xxx");

    assertThat(run.read(wide))
        .map(entry -> entry.partition() + entry.value())
        .containsExactly("0xxx", "2x");
  }

  @Test
  void aReducerMergesTheSessionsThatARecordBridges() {
    var sessions = TopicSpec.of("sessions", Windowed.codec(Codec.utf8()), Codec.utf8());
    var windows = Windows.session(ofMillis(10)).grace(ofMillis(100));
    pipeline
        .from(IN)
        .recordTime()
        .groupByKey()
        .window(windows)
        .reduce("all", String::concat)
        .to(sessions);

    var run =
        TestPipeline.start(kit, pipeline)
            .send(IN, "a", "x", at(0))
            .send(IN, "a", "z", at(20))
            .send(IN, "a", "y", at(10));

    assertThat(run.latest(sessions)).isEqualTo(Map.of(new Windowed<>("a", 0, 20), "xzy"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void windowsHaveTheSameSumsWithACombinerAndWithout(boolean combines) {
    var windowed =
        pipeline
            .from(IN)
            .recordTime()
            .groupBy(value -> value.substring(0, 1))
            .keyCodec(Codec.utf8())
            .window(Windows.tumbling(ofMillis(10)));
    var sums =
        combines
            ? windowed.aggregate("n", () -> 0L, (sum, value) -> sum + value.length(), Long::sum)
            : windowed.aggregate("n", () -> 0L, (sum, value) -> sum + value.length());
    sums.to(WINDOWS);

    var run =
        TestPipeline.start(kit, pipeline)
            .sendAll(
                IN, List.of(letter("a", "x", 1), letter("b", "xy", 2), letter("c", "xyzw", 11)));

    assertThat(run.latest(WINDOWS))
        .isEqualTo(Map.of(new Windowed<>("x", 0, 10), 3L, new Windowed<>("x", 10, 20), 4L));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableWithATimeOfItsOwnIsJoinedAsItWasThen(boolean inMillis) {
    var rates = text("rates", 1);
    store(kit, rates, List.of(letter("a", "10", 0), letter("a", "30", 0)));
    store(kit, IN, List.of(letter("a", "x", 20), letter("a", "y", 40)));
    var source = pipeline.table(rates);
    var table =
        inMillis
            ? source.eventTimeMs((key, value) -> Long.parseLong(value))
            : source.eventTime(value -> at(Long.parseLong(value)));
    pipeline.from(IN).recordTime().join(table, (letter, rate) -> letter + rate).to(OUT);

    assertThat(shown(TestPipeline.start(kit, pipeline).read(OUT)))
        .containsExactly("a=x10", "a=y30");
  }

  @Test
  void aProcessorIsToldWhereItIsAndCanCallARecordLate() {
    pipeline
        .from(IN)
        .recordTime()
        .<String>processValues(
            "where",
            context ->
                (key, value, timestampMs) -> {
                  if (timestampMs < context.watermarkMs()) {
                    context.late(key, value, timestampMs);
                  } else {
                    context.emit(
                        key, context.partition() + "@" + context.position().orElseThrow().offset());
                    context.commitSoon();
                  }
                })
        .to(OUT);

    var run =
        TestPipeline.start(kit, pipeline)
            .send(IN, "a", "x", at(5))
            .send(IN, "b", "x", at(1))
            .send(IN, "c", "x", at(6));

    assertThat(shown(run.read(OUT))).containsExactly("a=0@0", "c=0@2");
    assertThat(run.late()).map(entry -> (char) entry.key()[0]).containsExactly('b');
  }
}
