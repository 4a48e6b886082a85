package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.COUNTS;
import static dev.suvanto.tests.pipeline.Letters.OUT;
import static dev.suvanto.tests.pipeline.Letters.letter;
import static dev.suvanto.tests.pipeline.Letters.shown;
import static dev.suvanto.tests.pipeline.Letters.store;
import static dev.suvanto.tests.pipeline.Letters.text;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import java.util.ArrayList;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a repartition costs beside its records. */
class RepartitionTest {
  private static final String TOPIC = "pipeline.test.all.repartition";

  private final SimulatedEngine kit = SimulatedEngine.start(1);
  private final Pipeline pipeline = Pipeline.named("test");

  /** Records and marks, which are one topic's alike. */
  private int stored() {
    var all = new ArrayList<Object>();
    var topic = kit.engine().topic(TopicSpec.of(TOPIC, Codec.bytes(), Codec.bytes()));
    kit.await(topic.reader().stopAtEnd().forEachBatch(all::addAll).done());
    return all.size();
  }

  @Test
  void aWideSourceFeedsSixteenTasksUnlessMoreAreAskedFor() {
    var in = text("in", 20);
    var events = pipeline.from(in);
    events.groupBy(value -> value).count("n").to(COUNTS);
    events.repartition("all", 17).to(OUT);
    store(kit, in, IntStream.range(0, 100).mapToObj(i -> letter("k" + i, "v" + i % 2, i)).toList());

    var run = TestPipeline.start(kit, pipeline);

    assertThat(run.latest(COUNTS)).isEqualTo(Map.of("v0", 50L, "v1", 50L));
    assertThat(run.status().tasks()).hasSize(20 + 16 + 17);
  }

  @Test
  void aStartWithNothingNewWritesNoMarks() {
    var in = text("in", 3);
    pipeline.from(in).repartition("all").to(OUT);
    var run = TestPipeline.start(kit, pipeline).settle();
    assertThat(stored()).isZero();
    run.send(in, "a", "x").settle();
    int before = stored();

    kit.faults().crash();
    run.restart().settle();

    assertThat(stored()).isPositive().isEqualTo(before);
    assertThat(shown(run.send(in, "a", "y").read(OUT))).containsExactly("a=x", "a=y");
  }

  @Test
  void itIsPurgedSoonAfterMuchAndWithinAMinuteAfterLittle() {
    var in = text("in", 1);
    pipeline.from(in).repartition("all").to(OUT);
    var run = TestPipeline.start(kit, pipeline).send(in, "a", "x");

    kit.advance(ofSeconds(5));
    assertThat(stored()).isPositive();
    kit.advance(ofSeconds(60));
    assertThat(stored()).isZero();

    run.sendAll(
        in, IntStream.range(0, 12).mapToObj(i -> letter("a", "x".repeat(100_000), i)).toList());
    kit.advance(ofSeconds(2));
    assertThat(stored()).isLessThan(12);
    assertThat(run.read(OUT)).hasSize(13);
  }
}
