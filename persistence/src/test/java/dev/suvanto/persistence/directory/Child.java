package dev.suvanto.persistence.directory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs a program of these tests in a JVM of its own, with no flags but those given. */
final class Child implements AutoCloseable {
  private final Process process;
  private final BufferedReader output;

  Child(List<String> launcher, List<String> flags, Class<?> program, Object... arguments)
      throws IOException {
    var command = new ArrayList<>(launcher);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(
        List.of("-Xmx256m", "-cp", System.getProperty("java.class.path"), program.getName()));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    output = process.inputReader(UTF_8);
  }

  Child(Class<?> program, Object... arguments) throws IOException {
    this(List.of(), List.of(), program, arguments);
  }

  /** The rest of the next line that starts with this. */
  String await(String prefix) throws IOException {
    var passed = new ArrayList<String>();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.startsWith(prefix)) {
        return line.substring(prefix.length());
      }
      passed.add(line);
    }
    throw new AssertionError("The child ended with:\n" + String.join("\n", passed));
  }

  /** Kills it as {@code kill -9} does, and returns the lines not yet read. */
  List<String> kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
    return output.lines().toList();
  }

  /** All that it prints until it ends, which it must do with status 0. */
  String finish() {
    String printed = String.join("\n", output.lines().toList());
    assertThat(process.onExit().join().exitValue()).as(printed).isZero();
    return printed;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
