package dev.suvanto.kafka.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;

/** Another process, with its input and output in files. */
public final class Program implements AutoCloseable {
  private final Process process;
  private final Path out;
  private final Path err;

  public Program(Path scratch, String input, List<String> command) throws IOException {
    out = Files.createTempFile(scratch, "out", "");
    err = Files.createTempFile(scratch, "err", "");
    process =
        new ProcessBuilder(command)
            .redirectInput(
                Files.writeString(Files.createTempFile(scratch, "in", ""), input).toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
  }

  /** The command that runs a main class from this test's class path. */
  public static List<String> java(String main, String... arguments) {
    var command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path"),
                main));
    command.addAll(List.of(arguments));
    return command;
  }

  /** The standard output of a command that must succeed. */
  static String run(Path scratch, String input, List<String> command)
      throws IOException, InterruptedException {
    try (var program = new Program(scratch, input, command)) {
      boolean ended = program.process.waitFor(90, TimeUnit.SECONDS);
      assertThat(ended && program.process.exitValue() == 0).as(program.said()).isTrue();
      return Files.readString(program.out);
    }
  }

  /** Addresses on loopback that nothing listens on. */
  public static List<String> freeAddresses(int count) throws IOException {
    if (count == 0) {
      return new ArrayList<>();
    }
    try (var held = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var addresses = freeAddresses(count - 1);
      addresses.add("127.0.0.1:" + held.getLocalPort());
      return addresses;
    }
  }

  public void awaitSaying(String text) throws IOException {
    Awaitility.await()
        .atMost(Duration.ofSeconds(90))
        .until(() -> said().contains(text) || !process.isAlive());
    assertThat(said()).contains(text);
  }

  public String said() throws IOException {
    return Files.readString(out) + Files.readString(err);
  }

  /** As {@code kill -9}. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
