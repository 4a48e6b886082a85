package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.server.output.Messages;
import dev.suvanto.server.output.Results;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Runs commands in this JVM on a real engine: in a data directory, or through a server on it. */
final class Shell implements AutoCloseable {
  enum Way {
    DATA,
    SERVER
  }

  record Ran(int status, String out, String err) {
    /** The output of a command that must have succeeded. */
    List<String> lines() {
      assertThat(status).as(err).isZero();
      return out.lines().toList();
    }

    /** The one line of a command that must have failed. */
    String failure() {
      assertThat(status).as(err).isEqualTo(1);
      assertThat(out).isEmpty();
      assertThat(err).startsWith("suvanto: ").hasLineCount(1).doesNotContain("Exception");
      return err;
    }
  }

  private final Path folder;
  private final Way way;
  private final String[] serverOptions;
  private RunningServer server;

  Shell(Path folder, Way way, String... serverOptions) {
    this.folder = folder;
    this.way = way;
    this.serverOptions = serverOptions;
  }

  /** Starts it, unless it runs. */
  synchronized RunningServer server() {
    if (server == null) {
      server = new RunningServer(data(), serverOptions).ready();
    }
    return server;
  }

  /** Frees the directory until the next command. */
  synchronized void stopServer() {
    if (server != null) {
      server.close();
      server = null;
    }
  }

  @Override
  public void close() {
    stopServer();
  }

  /** The option that says where the engine is. */
  String[] where() {
    return way == Way.DATA
        ? new String[] {"--data", data().toString()}
        : new String[] {"--server", server().url().toString()};
  }

  Path data() {
    return folder.resolve("data");
  }

  String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  /** The words are split at spaces, and those in {@code more} are not. */
  Ran run(String words, String... more) {
    return pipe("", words, more);
  }

  Ran pipe(String input, String words, String... more) {
    var in = new ByteArrayInputStream(input.getBytes(UTF_8));
    return run(in, new ByteArrayOutputStream(), new CompletableFuture<>(), words, more);
  }

  Ran run(
      InputStream in,
      OutputStream out,
      CompletableFuture<Void> interrupted,
      String words,
      String... more) {
    return exec(
        in,
        out,
        interrupted,
        Stream.of(words.split(" "), more, where()).flatMap(Stream::of).toArray(String[]::new));
  }

  /** Adds nothing to the words, which are split at spaces. */
  static Ran exec(String input, String words) {
    return exec(
        new ByteArrayInputStream(input.getBytes(UTF_8)),
        new ByteArrayOutputStream(),
        new CompletableFuture<>(),
        words.split(" "));
  }

  static Ran exec(
      InputStream in, OutputStream out, CompletableFuture<Void> interrupted, String... args) {
    var err = new ByteArrayOutputStream();
    var console = new Console(in, new Results(out), new Messages(err, false, () -> 0), interrupted);
    int status = Commands.run(console, args);
    String printed = out instanceof ByteArrayOutputStream kept ? kept.toString(UTF_8) : "";
    return new Ran(status, printed, err.toString(UTF_8));
  }
}
