package dev.suvanto.sql.capture;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.sql.Connector;
import dev.suvanto.sql.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** An engine in a JVM of its own with a small heap, which runs the connectors of a list. */
final class EngineProcess implements AutoCloseable {
  static final int HEAP_MIB = 80;

  private static final int KILLED = 128 + 9;

  private final Process process;
  private final Path output;

  /** Takes the connectors as in a configuration. Its data is in {@code data} of the directory. */
  EngineProcess(Path directory, String connectors) throws IOException {
    output = directory.resolve("output");
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx" + HEAP_MIB + "m",
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                System.getProperty("java.class.path"),
                EngineProcess.class.getName(),
                directory.resolve("data").toString(),
                connectors)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
  }

  public static void main(String[] arguments) {
    var settings =
        ConfigFactory.parseString(
            """
            suvanto.group { session-timeout = 1500ms, heartbeat-interval = 200ms }
            suvanto.producer.buffer-size = 4MiB
            """);
    int status = 1;
    try (var engine = Suvanto.open(Path.of(arguments[0]), settings.withFallback(Source.QUICK))) {
      List<Connector> connectors =
          ConfigFactory.parseString("all = " + arguments[1]).getConfigList("all").stream()
              .map(Connectors.of(engine)::start)
              .toList();
      // The time-out ends a process whose test has died.
      connectors.forEach(
          each -> each.done().toCompletableFuture().copy().orTimeout(2, TimeUnit.MINUTES).join());
      status = 0;
    } catch (RuntimeException e) {
      e.printStackTrace(System.out);
    }
    Runtime.getRuntime().halt(status);
  }

  void assertAlive() throws IOException {
    assertThat(process.isAlive()).as("%s", output()).isTrue();
  }

  /** Waits for all its connectors to end well. */
  void awaitEnd() throws IOException {
    assertThat(Source.await(process.onExit()).exitValue()).as("%s", output()).isZero();
  }

  /** Sends SIGKILL. */
  void kill() throws IOException {
    close();
    assertThat(process.exitValue()).as("%s", output()).isEqualTo(KILLED);
  }

  String output() throws IOException {
    return Files.readString(output);
  }

  @Override
  public void close() {
    Source.await(process.destroyForcibly().onExit());
  }
}
