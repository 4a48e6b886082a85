package dev.suvanto.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A JVM on this one's class path. Its output can be waited for, and it never outlives this one. */
public final class ChildJvm implements AutoCloseable {
  /** A line of output, and when it came. */
  public record Line(String text, long atNanos) {}

  private static final long PATIENCE_MINUTES = 10;
  private static final int REMEMBERED_LINES = 30;
  private static final Line END = new Line("", Long.MIN_VALUE);

  private final Process process;
  private final Thread killer;
  private final BlockingQueue<Line> lines = new LinkedBlockingQueue<>();
  private final Deque<String> lastLines = new ArrayDeque<>();

  public ChildJvm(List<String> flags, Class<?> main, String... arguments) throws IOException {
    process = command(flags, main, arguments).redirectErrorStream(true).start();
    killer = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(killer);
    var reader = new Thread(this::readLines, "child-output");
    reader.setDaemon(true);
    reader.start();
  }

  public static ProcessBuilder command(List<String> flags, Class<?> main, String... arguments) {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(List.of("-cp", classPath(), main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  /**
   * Without the journal's peer and the HTTP server, whose settings an engine would have to parse as
   * it starts.
   */
  private static String classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> !entry.matches(".*(slick|pekko-persistence-jdbc|pekko-http)[^/]*\\.jar"))
        .filter(
            entry -> !entry.matches(".*(suvanto-server[^/]*\\.jar|engine/server/target/classes)"))
        .collect(Collectors.joining(File.pathSeparator));
  }

  private void readLines() {
    try {
      process
          .inputReader(UTF_8)
          .lines()
          .forEach(text -> lines.add(new Line(text, System.nanoTime())));
    } catch (UncheckedIOException closed) {
      // Ending the process closes its output.
    }
    lines.add(END);
  }

  /** The next line that holds this text. */
  public Line await(String text) throws InterruptedException {
    while (true) {
      var line = lines.poll(PATIENCE_MINUTES, TimeUnit.MINUTES);
      if (line == null || line.equals(END)) {
        throw new IllegalStateException(
            "A child JVM never printed '" + text + "'. It said:\n" + String.join("\n", lastLines));
      }
      if (line.text().contains(text)) {
        return line;
      }
      lastLines.add(line.text());
      if (lastLines.size() > REMEMBERED_LINES) {
        lastLines.remove();
      }
    }
  }

  /** The number after the next line that starts with this label. */
  public double awaitFigure(String label) throws InterruptedException {
    return Double.parseDouble(await(label).text().substring(label.length()));
  }

  /** Asks it to shut down in good order, and waits. */
  public void stop() throws InterruptedException {
    process.toHandle().destroy();
    process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES);
    close();
  }

  /** As {@code kill -9}. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
    Runtime.getRuntime().removeShutdownHook(killer);
  }
}
