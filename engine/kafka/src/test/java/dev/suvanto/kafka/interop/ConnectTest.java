package dev.suvanto.kafka.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.kafka.Served;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A distributed Kafka Connect worker, which makes and checks its own topics and fences its tasks.
 */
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

  @TempDir Path scratch;

  @Test
  void aConnectorGoesOnFromItsOffsetWhenItIsChanged() throws Exception {
    var rest = Program.freeAddresses(1).get(0);
    try (var served = new Served()) {
      var numbers = served.create("numbers", 1);
      var settings =
          Files.writeString(scratch.resolve("worker"), WORKER.formatted(served.address(), rest));
      var command =
          Program.java("org.apache.kafka.connect.cli.ConnectDistributed", settings.toString());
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
