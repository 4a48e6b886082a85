package dev.suvanto.testkit.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.testkit.ClusterEvent;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ClusterSimulationTest {
  private static final int SEEDS = 80;

  @Test
  void everySeedKeepsThePromisesAndTogetherTheyReachEverything() {
    assertThat(runSeeds(1, SEEDS).keySet()).containsExactly(ClusterEvent.values());
  }

  @Test
  @Tag("soak")
  @Timeout(value = 7, unit = TimeUnit.DAYS)
  void soak() {
    long first = Long.getLong("firstSeed", 1);
    int seeds = Integer.getInteger("seeds", 10_000);

    var reached = runSeeds(first, seeds);

    System.out.printf("%,d cluster seeds from %d passed, and reached %s%n", seeds, first, reached);
  }

  private static Map<ClusterEvent, Long> runSeeds(long first, int seeds) {
    var reached = new EnumMap<ClusterEvent, Long>(ClusterEvent.class);
    for (long seed = first; seed < first + seeds; seed++) {
      ClusterSimulation.run(seed)
          .events()
          .forEach((what, count) -> reached.merge(what, count, Long::sum));
    }
    return reached;
  }
}
