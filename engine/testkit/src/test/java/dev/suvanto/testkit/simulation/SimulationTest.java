package dev.suvanto.testkit.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.testkit.workload.Occurrence;
import dev.suvanto.testkit.workload.Result;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class SimulationTest {
  private static final int SEEDS = 300;
  private static final int REPLAYED_CLUSTER_SEEDS = 8;
  private static final int REPLAYED_SEEDS = 20;

  @Test
  void everySeedKeepsThePromisesAndTogetherTheyReachEverything() {
    var reached = runSeeds(1, SEEDS);

    assertThat(reached.keySet()).containsExactly(Occurrence.values());
  }

  @Test
  void aSeedGivesTheSameTraceAgainAndInAnotherJvm(@TempDir Path directory)
      throws IOException, InterruptedException {
    var theirs = directory.resolve("traces");
    var process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // Another heap, other identity hashes and another language.
                "-Xmx200m",
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:hashCode=3",
                "-Duser.language=fi",
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                "-cp",
                System.getProperty("java.class.path"),
                OtherJvm.class.getName(),
                theirs.toString())
            .redirectErrorStream(true)
            .start();
    try {
      var ours = traces();
      assertThat(ours).doesNotHaveDuplicates();
      assertThat(traces()).isEqualTo(ours);
      var output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
      assertThat(Files.readString(theirs).lines())
          .containsExactlyElementsOf(String.join("", ours).lines().toList());
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  @Tag("soak")
  @Timeout(value = 7, unit = TimeUnit.DAYS)
  void soak() {
    long first = Long.getLong("firstSeed", 1);
    int seeds = Integer.getInteger("seeds", 10_000);

    var reached = runSeeds(first, seeds);

    System.out.printf("%,d seeds from %d passed, and reached %s%n", seeds, first, reached);
  }

  private static Map<Occurrence, Long> runSeeds(long first, int seeds) {
    var reached = new EnumMap<Occurrence, Long>(Occurrence.class);
    for (long seed = first; seed < first + seeds; seed++) {
      Simulation.run(seed).counts().forEach((what, count) -> reached.merge(what, count, Long::sum));
    }
    return reached;
  }

  private static List<String> traces() {
    var traces = new ArrayList<String>();
    for (long seed = 1; seed <= REPLAYED_SEEDS; seed++) {
      traces.add(traceOf(Simulation.run(seed)));
    }
    for (long seed = 1; seed <= REPLAYED_CLUSTER_SEEDS; seed++) {
      var report = ClusterSimulation.run(seed);
      traces.add(traceOf(report.result()) + report.events() + "\n");
    }
    return traces;
  }

  private static String traceOf(Result result) {
    var lines = new StringWriter();
    result.history().writeTo(lines);
    return lines + result.toString() + "\n";
  }

  static final class OtherJvm {
    private OtherJvm() {}

    public static void main(String[] arguments) throws IOException {
      Files.writeString(Path.of(arguments[0]), String.join("", traces()));
    }
  }
}
