package dev.suvanto.tests.metrics;

import static dev.suvanto.tests.metrics.Figures.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Suvanto;
import dev.suvanto.streams.Pipeline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An engine that binds no registry does not pay for Micrometer. */
class StartTest {
  public static void main(String[] arguments) {
    try (var engine = Suvanto.open(Path.of(arguments[0]))) {
      engine.topic(text("in")).send("a", "1").toCompletableFuture().join();
      var copy = engine.run(Pipeline.named("copy").from(text("in")).to(text("out")));
      copy.caughtUp().toCompletableFuture().join();
      engine.metrics().refresh().toCompletableFuture().join();
      System.out.println(engine.metrics().health() + " " + engine.metrics().read().size());
    }
  }

  @Test
  void noClassOfMicrometersIsLoaded(@TempDir Path folder) throws Exception {
    var log = folder.resolve("classes");
    var jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-verbose:class",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                StartTest.class.getName(),
                folder.resolve("data").toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jvm.waitFor(1, TimeUnit.MINUTES)).isTrue();
    } finally {
      jvm.destroyForcibly();
    }
    assertThat(jvm.exitValue()).isZero();
    var loaded = Files.readAllLines(log);
    assertThat(loaded.stream().filter(line -> line.contains(" io.micrometer."))).isEmpty();
    assertThat(loaded.stream().filter(line -> line.contains(" dev.suvanto.metrics."))).isNotEmpty();
  }
}
