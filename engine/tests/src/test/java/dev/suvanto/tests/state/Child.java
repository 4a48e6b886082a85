package dev.suvanto.tests.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;

/** A JVM that answers each line that it is sent with a line, and halts when its input ends. */
final class Child implements AutoCloseable {
  private final Process process;
  private final Path log;

  Child(Class<?> main, int heapMb, Path log, String... arguments) throws IOException {
    this.log = log;
    var command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heapMb + "m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:+ExitOnOutOfMemoryError",
                // RocksDB unpacks its library there, and a killed JVM leaves it behind.
                "-Djava.io.tmpdir=" + log.getParent(),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    process = new ProcessBuilder(command).redirectError(log.toFile()).start();
  }

  /** The child's side. */
  static void serve(UnaryOperator<String> answers) {
    try {
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .map(answers)
          .forEach(System.out::println);
    } catch (RuntimeException | AssertionError e) {
      e.printStackTrace(System.err);
    }
    Runtime.getRuntime().halt(0);
  }

  String ask(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    var output = process.inputReader(UTF_8);
    Awaitility.await(line)
        .atMost(Duration.ofMinutes(4))
        .until(() -> output.ready() || !process.isAlive());
    String answer = output.readLine();
    assertThat(answer)
        .as("the answer of a JVM that logged:%n%s", Files.readString(log))
        .isNotNull();
    return answer;
  }

  /** As {@code kill -9}. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
