package dev.suvanto.tests.soak;

import com.typesafe.config.ConfigFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.apache.pekko.actor.ActorSystem;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("soak")
class MixedLoadTest {
  private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("minutes", 20));
  private static final Duration STEP = Duration.ofMillis(500);
  private static final int SAMPLES = 60;

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS)
  void leavesMemoryThreadsDescriptorsAndDiskFlat(@TempDir Path directory) throws Exception {
    var system =
        ActorSystem.create(
            "mixed",
            ConfigFactory.parseMap(
                    Map.of(
                        "suvanto.directory", directory.toString(),
                        "pekko.loglevel", "error",
                        "pekko.persistence.journal.plugin", "suvanto.journal",
                        "pekko.persistence.snapshot-store.plugin", "suvanto.snapshot-store"))
                .withFallback(ConfigFactory.load()));
    var samples = new ArrayList<Footprint>();
    try {
      var load = new MixedLoad(system);
      long start = System.nanoTime();
      for (long step = 0; samples.size() < SAMPLES; step++) {
        long next = System.nanoTime() + STEP.toNanos();
        load.step(step);
        TimeUnit.NANOSECONDS.sleep(next - System.nanoTime());
        if (System.nanoTime() - start > LENGTH.toNanos() / SAMPLES * (samples.size() + 1)) {
          samples.add(Footprint.take(directory));
          System.out.println("step " + step + ": " + samples.get(samples.size() - 1));
        }
      }
      load.checkThatAllWasHandled();
    } finally {
      system.terminate();
      system.getWhenTerminated().toCompletableFuture().join();
    }

    SoftAssertions.assertSoftly(
        all ->
            Map.<String, ToLongFunction<Footprint>>of(
                    "heap",
                    Footprint::heapKb,
                    "direct memory",
                    Footprint::directKb,
                    "threads",
                    Footprint::threads,
                    "descriptors",
                    Footprint::descriptors,
                    "disk",
                    Footprint::diskKb)
                .forEach(
                    (name, figure) -> {
                      // Retention and compaction make a sawtooth, so the last quarter meets the
                      // second's peak.
                      var second =
                          samples.subList(SAMPLES / 4, SAMPLES / 2).stream().mapToLong(figure);
                      var last =
                          samples.subList(3 * SAMPLES / 4, SAMPLES).stream().mapToLong(figure);
                      all.assertThat(last.average().orElseThrow())
                          .as(name)
                          .isLessThanOrEqualTo(1.1 * second.max().orElseThrow());
                    }));
  }
}
