package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.server.endpoint.Daemons;
import dev.suvanto.server.output.Messages;
import dev.suvanto.server.output.Results;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The {@code server} command on a thread of this JVM, with its API on a free loopback port. */
final class RunningServer implements AutoCloseable {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final CompletableFuture<Void> interrupted = new CompletableFuture<>();
  private final CompletableFuture<Integer> status;

  RunningServer(Path data, String... options) {
    var console =
        new Console(
            InputStream.nullInputStream(),
            new Results(out),
            new Messages(err, false, () -> 0),
            interrupted);
    String[] args =
        Stream.concat(
                Stream.of("server", "--data", data.toString(), "--http", "127.0.0.1:0"),
                Stream.of(options))
            .toArray(String[]::new);
    status =
        CompletableFuture.supplyAsync(() -> Commands.run(console, args), new Daemons("server"));
  }

  RunningServer ready() {
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(60))
        .until(() -> out.size() > 0 || status.isDone());
    assertThat(out.toString(UTF_8)).as(err.toString(UTF_8)).isEqualTo("ready\n");
    return this;
  }

  boolean isWaiting() {
    return out.size() == 0 && !status.isDone();
  }

  String kafka() {
    return err.toString(UTF_8).replaceAll("(?s).*clients connect to (\\S+).*", "$1");
  }

  URI url() {
    return URI.create(err.toString(UTF_8).replaceAll("(?s).*(https?://\\S+).*", "$1"));
  }

  @Override
  public void close() {
    interrupted.complete(null);
    assertThat(status.join()).as(err.toString(UTF_8)).isZero();
  }
}
