package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.server.endpoint.Daemons;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a command that works through {@code --server} can meet. */
class RemoteFaultsTest {
  private static final List<String> ROWS =
      IntStream.range(0, 45_000).mapToObj(Integer::toString).toList();

  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void start() throws IOException {
    Path settings =
        Files.writeString(
            folder.resolve("a.conf"),
            "suvanto.http { cursor-lease = 2s, producer-lease = 2s, max-producers = 1 }");
    shell = new Shell(folder, Shell.Way.SERVER, "--config", settings.toString());
    shell.run("topic create t").lines();
  }

  @AfterEach
  void stop() {
    shell.close();
  }

  @Test
  void lostAnswersNeitherRepeatNorDropRecords() throws IOException {
    var calls = new AtomicInteger();
    try (var relay =
        new Relay(
            shell.server().url(),
            line -> line.matches(".*/(records|next) .*") && calls.incrementAndGet() % 2 == 1)) {
      String where = " --server " + relay.url();
      assertThat(Shell.exec(String.join("\n", ROWS), "produce t --format lines" + where).lines())
          .containsExactly("Wrote 45,000 records to 't'.");
      int whileWriting = relay.cuts();

      assertThat(values(Shell.exec("", "consume t --group g" + where).lines())).isEqualTo(ROWS);
      assertThat(whileWriting).isGreaterThan(3).isLessThan(relay.cuts());
    }
    assertThat(shell.run("consume t --group g").lines()).isEmpty();
  }

  @Test
  void whatIsNeverAnsweredIsReportedAsUnknown() throws IOException {
    try (var relay =
        new Relay(shell.server().url(), line -> line.matches("PUT .*|.*/records .*"))) {
      assertThat(Shell.exec("a\n", "produce t --format lines --server " + relay.url()).failure())
          .contains("Wrote 0 records", "perhaps 1 more");
      assertThat(Shell.exec("", "topic create u --server " + relay.url()).failure())
          .contains("unknown");
    }
    assertThat(shell.run("consume t").lines()).hasSize(1);
  }

  @Test
  void aProducerThatLapsedDuringSlowInputIsReplaced() {
    var late =
        new ByteArrayInputStream("b\n".getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] into, int start, int length) {
            if (available() > 0) {
              // The server has room for one producer, so this works only once the first has lapsed.
              await().until(() -> shell.pipe("", "produce t").status() == 0);
            }
            return super.read(into, start, length);
          }
        };
    var in = new SequenceInputStream(new ByteArrayInputStream("a\n".getBytes(UTF_8)), late);

    assertThat(
            shell
                .run(
                    in,
                    new ByteArrayOutputStream(),
                    new CompletableFuture<>(),
                    "produce t --format lines")
                .out())
        .contains("Wrote 2 records");
    assertThat(values(shell.run("consume t").lines())).containsExactly("\"a\"", "\"b\"");
  }

  @Test
  void aVanishedClientFreesItsMemberWhileABlockedOneKeepsIt() throws IOException {
    shell.pipe("a\nb\n", "produce t --format lines").lines();
    var blocked = new Pager();
    var vanished = new Pager();
    var kept = consume(blocked, "consume t --group kept --server " + shell.server().url());
    blocked.reached.join();
    try (var relay = new Relay(shell.server().url(), line -> false)) {
      consume(vanished, "consume t --group lost --server " + relay.url());
      vanished.reached.join();
      assertThat(shell.run("group describe lost").out()).contains("1 member,");
    }

    await()
        .untilAsserted(
            () ->
                assertThat(shell.run("group describe lost").out())
                    .contains("0 members, 2 offsets behind"));
    assertThat(shell.run("group describe kept").out()).contains("1 member, 2 offsets behind");
    blocked.released.complete(null);
    vanished.released.complete(null);
    assertThat(kept.join().lines()).hasSize(2);
    assertThat(shell.run("consume t --group kept").lines()).isEmpty();
    assertThat(shell.run("consume t --group lost").lines()).hasSize(2);
  }

  @Test
  void aServerThatStopsIsNotTakenForTheEndOfTheTopic() {
    shell.pipe("a\n", "produce t --format lines").lines();
    URI url = shell.server().url();
    var out = new ByteArrayOutputStream();
    var following = consume(out, "consume t --follow --server " + url);
    await().until(() -> out.size() > 0);

    shell.stopServer();

    assertThat(following.join().status()).isEqualTo(1);
    assertThat(following.join().err()).contains("server").doesNotContain("Exception");
  }

  @Test
  void verifyNeedsTheDirectoryAndAUrlMustBeOne() {
    assertThat(shell.run("verify").failure()).contains("Stop the server", "--data");
    assertThat(Shell.exec("", "topic list --server ftp://").status()).isEqualTo(2);
    assertThat(Shell.exec("", "topic list").err()).contains("either --data DIR or --server URL");
    assertThat(shell.run("topic list --data", folder.toString()).status()).isEqualTo(2);
  }

  private static CompletableFuture<Shell.Ran> consume(OutputStream out, String words) {
    return CompletableFuture.supplyAsync(
        () ->
            Shell.exec(
                InputStream.nullInputStream(), out, new CompletableFuture<>(), words.split(" ")),
        new Daemons("consume"));
  }

  private static List<String> values(List<String> lines) {
    return lines.stream()
        .map(line -> line.substring(line.lastIndexOf(':') + 1, line.length() - 1))
        .toList();
  }

  /** Holds up the output until it is released. */
  private static final class Pager extends ByteArrayOutputStream {
    final CompletableFuture<Void> reached = new CompletableFuture<>();
    final CompletableFuture<Void> released = new CompletableFuture<>();

    @Override
    public synchronized void write(byte[] data, int start, int length) {
      reached.complete(null);
      released.join();
      super.write(data, start, length);
    }
  }
}
