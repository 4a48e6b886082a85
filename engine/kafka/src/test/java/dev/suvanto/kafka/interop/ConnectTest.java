package dev.suvanto.kafka.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.kafka.Served;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka Connect's workers, each in a process of its own. */
@Tag("integration")
class ConnectTest {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final String WORKER =
      """
      bootstrap.servers=%s
      listeners=http://%s
      group.id=workers
      exactly.once.source.support=enabled
      plugin.discovery=service_load
      key.converter=org.apache.kafka.connect.storage.StringConverter
      value.converter=org.apache.kafka.connect.storage.StringConverter
      config.storage.topic=connect-configs
      offset.storage.topic=connect-offsets
      status.storage.topic=connect-status
      config.storage.replication.factor=1
      offset.storage.replication.factor=1
      status.storage.replication.factor=1
      offset.flush.interval.ms=200
      """;

  private static final String STANDALONE =
      """
      bootstrap.servers=%s
      listeners=http://%s
      offset.storage.file.filename=%s
      plugin.discovery=service_load
      key.converter=org.apache.kafka.connect.storage.StringConverter
      value.converter=org.apache.kafka.connect.storage.StringConverter
      offset.flush.interval.ms=200
      """;

  @TempDir Path scratch;

  @Test
  void aStandaloneWorkerCopiesAFileThroughATopicWithTheStockConnectors() throws Exception {
    var in = Files.writeString(scratch.resolve("in"), "one\ntwo\n");
    var out = Files.createFile(scratch.resolve("out"));
    try (var served = new Served()) {
      var lines = served.create("lines", 1);
      var rest = Program.freeAddresses(1).get(0);
      var command =
          Program.java(
              "org.apache.kafka.connect.cli.ConnectStandalone",
              settings(
                  "worker",
                  STANDALONE.formatted(served.address(), rest, scratch.resolve("offsets"))),
              settings(
                  "source", "name=in\nconnector.class=FileStreamSource\ntopic=lines\nfile=" + in),
              settings(
                  "sink", "name=out\nconnector.class=FileStreamSink\ntopics=lines\nfile=" + out));
      try (var worker = new Program(scratch, "", onTheConnectorsRelease(command))) {
        await()
            .atMost(PATIENCE)
            .untilAsserted(() -> assertThat(out).as(worker.said()).hasContent("one\ntwo\n"));

        assertThat(served.read(lines))
            .extracting(ConsumerRecord::value)
            .containsExactly("one", "two");
      }
    }
  }

  /** A distributed worker makes and checks its own topics, and fences its tasks. */
  @Test
  void aConnectorGoesOnFromItsOffsetWhenItIsChanged() throws Exception {
    var rest = Program.freeAddresses(1).get(0);
    try (var served = new Served()) {
      var numbers = served.create("numbers", 1);
      var settings = settings("worker", WORKER.formatted(served.address(), rest));
      var command = Program.java("org.apache.kafka.connect.cli.ConnectDistributed", settings);
      try (var worker = new Program(scratch, "", command)) {
        for (var expected : List.of(List.of("1", "2"), List.of("1", "2", "3", "4"))) {
          countTo(expected.size(), worker, rest);

          await()
              .atMost(PATIENCE)
              .untilAsserted(
                  () ->
                      assertThat(served.read(numbers, "isolation.level", "read_committed"))
                          .as(worker.said())
                          .extracting(ConsumerRecord::value)
                          .isEqualTo(expected));
        }
      }
    }
  }

  /** The build puts that release's jars in {@code target/connect}. Other libraries are shared. */
  private static List<String> onTheConnectorsRelease(List<String> command) {
    var jars = Path.of("target", "connect").toAbsolutePath();
    assertThat(jars).isNotEmptyDirectory();
    var changed = new ArrayList<>(command);
    int at = command.indexOf("-cp") + 1;
    var libraries =
        Stream.of(command.get(at).split(File.pathSeparator))
            .filter(entry -> entry.endsWith(".jar"))
            .filter(jar -> !jar.contains(Path.of("org", "apache", "kafka").toString()));
    changed.set(
        at,
        Stream.concat(Stream.of(jars + File.separator + "*"), libraries)
            .collect(Collectors.joining(File.pathSeparator)));
    return changed;
  }

  private String settings(String name, String text) throws IOException {
    return Files.writeString(scratch.resolve(name), text).toString();
  }

  private static void countTo(int last, Program worker, String rest) {
    var settings = "{\"connector.class\": \"Counting\", \"last\": \"" + last + "\"}";
    var request =
        HttpRequest.newBuilder(URI.create("http://" + rest + "/connectors/counting/config"))
            .header("Content-Type", "application/json")
            .PUT(HttpRequest.BodyPublishers.ofString(settings))
            .build();
    var http = HttpClient.newHttpClient();
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              var reply = http.send(request, HttpResponse.BodyHandlers.ofString());
              assertThat(reply.statusCode()).as(reply.body() + worker.said()).isIn(200, 201);
            });
  }
}
