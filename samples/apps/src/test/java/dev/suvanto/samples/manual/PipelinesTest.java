package dev.suvanto.samples.manual;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Entry;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.Job;
import dev.suvanto.streams.job.JobStatus;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.streams.window.Windows;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import java.time.Instant;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** What {@code docs/pipelines-running.md} quotes. */
class PipelinesTest {
  private static final TopicSpec<String, String> VIEWS =
      TopicSpec.of("views", Codec.utf8(), Codec.utf8());
  private static final TopicSpec<Windowed<String>, Long> VIEWS_PER_MINUTE =
      TopicSpec.of("views-per-minute", Windowed.codec(Codec.utf8()), Codec.int64());

  private final Pipeline pipeline =
      Pipeline.named("views")
          .from(VIEWS)
          .recordTime()
          .groupByKey()
          .window(Windows.tumbling(ofMinutes(1)))
          .count("per-minute")
          .emitOnClose()
          .to(VIEWS_PER_MINUTE);

  @Test
  void aJobCatchesUp() {
    try (var kit = SimulatedEngine.start(1)) {
      var engine = kit.engine();
      kit.await(engine.topic(VIEWS).send("ada", "/home"));

      Job job = engine.run(pipeline.options(o -> o.standbys(1)));
      CompletionStage<JobStatus> status = job.caughtUp().thenCompose(done -> job.status());

      assertThat(kit.await(status).lag()).isZero();
    }
  }

  @Test
  void aWindowOutlivesACrash() {
    try (var kit = SimulatedEngine.start(1)) {
      var run = TestPipeline.start(kit, pipeline);

      run.send(VIEWS, "ada", "/home", Instant.parse("2030-01-01T10:00:05Z"));
      kit.faults().crash();
      run.restart().send(VIEWS, "ada", "/cart", Instant.parse("2030-01-01T10:01:30Z"));

      assertThat(run.read(VIEWS_PER_MINUTE)).extracting(Entry::value).containsExactly(1L);
      assertThat(run.late()).isEmpty();
    }
  }
}
