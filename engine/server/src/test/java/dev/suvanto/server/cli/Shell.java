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

/** Runs commands in this JVM, each on a real engine in one data directory. */
record Shell(Path folder) {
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
    var err = new ByteArrayOutputStream();
    var console = new Console(in, new Results(out), new Messages(err, false, () -> 0), interrupted);
    String[] args =
        Stream.of(words.split(" "), more, new String[] {"--data", data().toString()})
            .flatMap(Stream::of)
            .toArray(String[]::new);
    int status = Commands.run(console, args);
    String printed = out instanceof ByteArrayOutputStream kept ? kept.toString(UTF_8) : "";
    return new Ran(status, printed, err.toString(UTF_8));
  }
}
