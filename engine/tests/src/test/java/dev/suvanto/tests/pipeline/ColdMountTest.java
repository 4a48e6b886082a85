package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.COUNTS;
import static dev.suvanto.tests.pipeline.Letters.letter;
import static dev.suvanto.tests.pipeline.Letters.store;
import static dev.suvanto.tests.pipeline.Letters.text;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.TopicSpec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.SimulatedFaults.ColdDisk;
import dev.suvanto.testkit.TestPipeline;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A pipeline waits for a cold directory that is missing, and skips nothing. */
class ColdMountTest {
  private static final TopicSpec<String, String> IN = text("in", 1).setting("segment.ms", "1000");

  private final SimulatedEngine kit =
      SimulatedEngine.start(
          1, ConfigFactory.parseString("suvanto.cold { directory = simulated, after = 1m }"));
  private final Pipeline pipeline =
      Pipeline.named("test").from(IN).groupByKey().count("n").to(COUNTS);

  @AfterEach
  void stop() {
    kit.close();
  }

  @Test
  void forItsInput() {
    send(10);
    unmountOnceCold(IN.name());
    send(2);
    var run = TestPipeline.start(kit, pipeline);

    kit.advance(ofMinutes(5));
    assertThat(run.status().tasks().toString()).contains("not mounted");
    kit.faults().coldDisk(ColdDisk.SOUND);
    kit.advance(ofMinutes(1));

    assertThat(run.latest(COUNTS)).isEqualTo(Map.of("k0", 6L, "k1", 6L));
  }

  @Test
  void forTheChangelogOfAStoreThatItMustRebuild() {
    send(10);
    var run = TestPipeline.start(kit, pipeline).settle();
    var changelog = "pipeline.test.n.changelog";
    kit.await(kit.engine().admin().alterTopic(changelog, Map.of("segment.ms", "1000"), Set.of()));
    kit.await(kit.engine().admin().alterTopic(IN.name(), Map.of("cold.after.ms", "-1"), Set.of()));
    unmountOnceCold(changelog);
    kit.faults().crash();
    run.restart();
    send(2);

    kit.advance(ofMinutes(5));
    assertThat(run.status().tasks().toString()).contains("not mounted");
    kit.faults().coldDisk(ColdDisk.SOUND);
    kit.advance(ofMinutes(1));

    assertThat(run.latest(COUNTS)).isEqualTo(Map.of("k0", 6L, "k1", 6L));
  }

  private void send(int count) {
    store(kit, IN, IntStream.range(0, count).mapToObj(i -> letter("k" + i % 2, "v", i)).toList());
  }

  /** The restart empties the engine's caches. */
  private void unmountOnceCold(String topic) {
    kit.advance(ofMinutes(3));
    var log = kit.await(kit.engine().admin().describeTopic(topic)).partitions().get(0).log();
    assertThat(log.orElseThrow().coldBytes()).isPositive();
    kit.faults().coldDisk(ColdDisk.UNMOUNTED);
    kit.faults().crash();
    kit.faults().restart();
  }
}
