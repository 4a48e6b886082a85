package dev.suvanto.tests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.tests.cluster.LoadedNode.Order;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** One node's disk and log, and the JVMs that run a {@link LoadedNode} on them in turn. */
final class Machine implements AutoCloseable {
  private static final int KILLED = 128 + 9;

  private final int index;
  private final Path home;
  private final Path log;
  private final String settings;
  private final long seed;
  private final List<Path> histories = new ArrayList<>();
  private @Nullable Process process;
  private int disk;

  Machine(int index, Path scratch, String settings, long seed) throws IOException {
    this.index = index;
    this.home = Files.createDirectory(scratch.resolve("node-" + index));
    this.log = home.resolve("log");
    Files.createFile(home.resolve(LoadedNode.COMMITS));
    this.settings = settings;
    this.seed = seed;
  }

  void start() throws IOException {
    boolean founds = index == 0 && histories.isEmpty();
    int number = 1 + index + Clients.NODES * histories.size();
    var history = Files.createFile(home.resolve("history-" + number));
    histories.add(history);
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
                "-cp",
                System.getProperty("java.class.path"),
                LoadedNode.class.getName(),
                home.resolve("disk-" + disk).toString(),
                history.toString(),
                Integer.toString(number),
                Long.toString(seed),
                settings + "\nsuvanto.cluster.found = " + founds)
            .redirectError(Redirect.appendTo(log.toFile()))
            .start();
  }

  void kill() {
    assertThat(running().destroyForcibly().onExit().join().exitValue())
        .as("the exit code of the node that wrote %s", log)
        .isEqualTo(KILLED);
  }

  /** The next start finds an empty directory. */
  void wipe() {
    disk++;
  }

  /**
   * Stops the JVM until the result is closed, or this JVM dies: a stopped child would never end.
   */
  AutoCloseable pause() throws IOException {
    var script = "kill -STOP $0 && echo && { read line; kill -CONT $0; }";
    var shell = new ProcessBuilder("sh", "-c", script, Long.toString(running().pid())).start();
    assertThat(shell.getInputStream().read()).as("the sign that SIGSTOP was sent").isEqualTo('\n');
    return () -> {
      shell.getOutputStream().close();
      assertThat(shell.waitFor()).as("the exit code of kill -CONT").isZero();
    };
  }

  void give(Order order) throws IOException {
    var input = running().getOutputStream();
    input.write((order + "\n").getBytes(UTF_8));
    input.flush();
  }

  void await(Order order) throws IOException {
    var child = running();
    var output = child.inputReader(UTF_8);
    Awaitility.await(order + " of node " + index)
        .atMost(LoadedNode.PATIENCE.multipliedBy(4))
        .pollInterval(Duration.ofMillis(50))
        .until(() -> output.ready() || !child.isAlive());
    assertThat(output.readLine()).as(this::endOfLog).isEqualTo(order.name());
  }

  long timesDowned() {
    return logLines().stream().filter(line -> line.startsWith(LoadedNode.DOWNED)).count();
  }

  List<Path> histories() {
    return histories;
  }

  @Override
  public void close() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  private Process running() {
    return requireNonNull(process);
  }

  private String endOfLog() {
    var lines = logLines();
    return log
        + " ends:\n"
        + String.join("\n", lines.subList(Math.max(0, lines.size() - 40), lines.size()));
  }

  private List<String> logLines() {
    try {
      return new String(Files.readAllBytes(log), UTF_8).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
