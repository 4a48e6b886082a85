package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.Outgoing;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Shell.Way.class)
class ConsumeCommandTest {
  record Order(String id, long cents, List<String> tags) {}

  @Parameter Shell.Way way;
  @TempDir Path folder;
  private Shell shell;

  @AfterEach
  void stop() {
    shell.close();
  }

  @BeforeEach
  void fillTopic() {
    shell = new Shell(folder, way);
    shell.run("topic create t --partitions 3").lines();
    String rows =
        IntStream.range(0, 50)
            .mapToObj(i -> i + ",2024-01-01 00:" + (i < 10 ? "0" : "") + i)
            .collect(joining("\n"));
    shell.pipe("n,at\n" + rows, "produce t --key n --time at").lines();
  }

  @Test
  void aGroupGoesOnWhereItStopped() {
    var seen = new ArrayList<>(shell.run("consume t --group g --max 7").lines());
    assertThat(seen).hasSize(7);
    seen.addAll(shell.run("consume t --group g").lines());

    assertThat(seen).hasSize(50).hasSameElementsAs(shell.run("consume t").lines());
    assertThat(shell.run("consume t --group g").lines()).isEmpty();
  }

  @Test
  void startsWhereItIsTold() {
    assertThat(shell.run("consume t --from", "1 Jan 2024 00:45").lines()).hasSize(5);
    assertThat(shell.run("consume t --from newest").lines()).isEmpty();
  }

  @Test
  void aClosedPipeEndsQuietlyAndCommitsNothingUnwritten() throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();

    try (var closed = Channels.newOutputStream(pipe.sink())) {
      assertThat(consumeInto(closed, new CompletableFuture<>()))
          .isEqualTo(new Shell.Ran(0, "", ""));
    }
    assertThat(shell.run("consume t --group g").lines()).hasSize(50);
  }

  @Test
  void anyOtherFailureToWriteIsReported() throws IOException {
    var broken = OutputStream.nullOutputStream();
    broken.close();

    assertThat(consumeInto(broken, new CompletableFuture<>()).failure())
        .contains("Cannot write the results");
  }

  @Test
  void anInterruptEndsFollowingAndCommits() {
    var out = new ByteArrayOutputStream();
    var interrupted = new CompletableFuture<Void>();
    var following = CompletableFuture.supplyAsync(() -> consumeInto(out, interrupted));

    await().until(() -> out.toString(UTF_8).lines().count() == 50);
    assertThat(following).isNotDone();
    interrupted.complete(null);

    assertThat(following.join().lines()).hasSize(50);
    assertThat(shell.run("consume t --group g").lines()).isEmpty();
  }

  @Test
  void showsKryoValuesHeadersAndTombstones() {
    shell.stopServer();
    try (Suvanto engine = Suvanto.open(shell.data())) {
      var orders = engine.topic(TopicSpec.of("orders", Codec.int32(), Codec.kryo(Order.class)));
      var order = new Order("a\033", 5, List.of("x"));
      orders.send(Outgoing.of(1, order).at(Instant.EPOCH).header("by", "ada"));
      orders.send(Outgoing.<Integer, Order>of(1, null).at(Instant.EPOCH));
      orders.flush().toCompletableFuture().join();
    }

    assertThat(shell.run("consume orders").out())
        .isEqualTo(
            """
            {"partition":0,"offset":0,"timestamp":"1970-01-01T00:00:00Z","key":"AAAAAQ==","keyEncoding":"base64","value":{"id":"a\\u001B","cents":5,"tags":["x"]},"headers":[{"name":"by","value":"ada"}]}
            {"partition":0,"offset":1,"timestamp":"1970-01-01T00:00:00Z","key":"AAAAAQ==","keyEncoding":"base64","value":null}
            """);
  }

  private Shell.Ran consumeInto(OutputStream out, CompletableFuture<Void> interrupted) {
    return shell.run(
        InputStream.nullInputStream(), out, interrupted, "consume t --group g --follow");
  }
}
