package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.OUT;
import static dev.suvanto.tests.pipeline.Letters.WINDOWS;
import static dev.suvanto.tests.pipeline.Letters.at;
import static dev.suvanto.tests.pipeline.Letters.shown;
import static dev.suvanto.tests.pipeline.Letters.text;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.TopicSpec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.window.JoinWindow;
import dev.suvanto.streams.window.Windows;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The grace of a running pipeline is edited. */
class GraceTest {
  private static final TopicSpec<String, String> IN = text("in", 1);

  private final SimulatedEngine kit = SimulatedEngine.start(1);

  private static Pipeline counting(String kind, long graceMs) {
    var events = Pipeline.named("test").from(IN).recordTime();
    var grouped = kind.equals("combined") ? events.groupBy((k, v) -> k) : events.groupByKey();
    var ten = ofMillis(10);
    var grace = ofMillis(graceMs);
    var counts =
        switch (kind) {
          case "session" -> grouped.window(Windows.session(ten).grace(grace)).count("n");
          case "sliding" -> grouped.window(Windows.sliding(ten).grace(grace)).count("n");
          case "between" ->
              grouped
                  .window(Windows.<String>between(v -> true, v -> false, ten).grace(grace))
                  .count("n");
          default -> grouped.window(Windows.tumbling(ten).grace(grace)).count("n");
        };
    return counts.emitOnClose().to(WINDOWS);
  }

  private static Pipeline joining(long graceMs) {
    var pipeline = Pipeline.named("test");
    var window = JoinWindow.within(ofMillis(10)).grace(ofMillis(graceMs));
    return pipeline
        .from(IN)
        .recordTime()
        .leftJoin("j", pipeline.from(text("right", 1)).recordTime(), window, (l, r) -> l + r)
        .to(OUT);
  }

  private TestPipeline edit(Pipeline before, Pipeline after) {
    var run = TestPipeline.start(kit, before).send(IN, "a", "x", at(21)).send(IN, "b", "x", at(60));
    kit.await(run.settle().job().stop());
    return TestPipeline.start(kit, after);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tumbling", "combined", "session", "sliding", "between"})
  void aLongerOneOpensNothingAgainAndCoversLaterWindows(String kind) {
    var run = edit(counting(kind, 0), counting(kind, 100));

    run.send(IN, "a", "late", at(21)).send(IN, "b", "x", at(150)).send(IN, "c", "x", at(100));
    run.send(IN, "d", "x", at(1_000));

    assertThat(run.read(WINDOWS))
        .extracting(entry -> entry.key().key() + entry.value())
        .containsExactly("a1", "b1", "c1", "b1");
    assertThat(run.late())
        .singleElement()
        .satisfies(late -> assertThat(late.value()).asString().isEqualTo("late"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"tumbling", "combined", "session", "sliding", "between"})
  void aShorterOneClosesWhatIsThenDueOnce(String kind) {
    var run = edit(counting(kind, 100), counting(kind, 0));

    assertThat(run.read(WINDOWS)).extracting(entry -> entry.key().key()).containsExactly("a");
    assertThat(run.restart().read(WINDOWS)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 100})
  void aRecordWithoutAPartnerGoesOutOnce(long graceMs) {
    var run = edit(joining(graceMs), joining(100 - graceMs)).send(IN, "c", "x", at(1_000));

    assertThat(shown(run.read(OUT))).containsExactly("a=xnull", "b=xnull");
  }
}
