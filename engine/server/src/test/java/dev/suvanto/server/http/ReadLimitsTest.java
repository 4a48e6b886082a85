package dev.suvanto.server.http;

import static dev.suvanto.server.http.Served.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What reads may take of the server's time and heap. */
class ReadLimitsTest {
  private static final String ONE_MIB =
      "http.table-heap-share = " + (double) (1 << 20) / Runtime.getRuntime().maxMemory();

  @TempDir Path folder;

  private static void fill(Served served, String name, int kib, Map<String, String> settings) {
    join(served.engine.admin().createTopic(name, 1, settings));
    var topic = served.engine.topic(TopicSpec.of(name, Codec.int32(), Codec.utf8()));
    IntStream.range(0, kib / 100).forEach(key -> topic.send(key, "v".repeat(100 << 10)));
    join(topic.flush());
  }

  private static int open(Served served, String topic, String query) {
    return served.send("POST", "/v1/tables/" + topic + "/cursors", query).statusCode();
  }

  @Test
  void readsAreFewAndEachEndsInTime() throws Exception {
    var released = new CountDownLatch(1);
    var settings = "http { max-reads = 1, read-timeout = 1s }, dispatchers.handler.max-threads = 1";
    try (var served = new Served(folder, settings)) {
      fill(served, "jobs", 100, Map.of());
      var held = new CountDownLatch(1);
      var jobs = served.engine.topic(TopicSpec.of("jobs", Codec.int32(), Codec.utf8()));
      jobs.reader()
          .forEach(
              entry -> {
                held.countDown();
                released.await();
              });
      held.await();
      String path = "/v1/topics/jobs/records";
      try {
        var other = CompletableFuture.supplyAsync(() -> served.refusal(path));
        assertThat(List.of(served.refusal(path), other.join()))
            .allMatch(refusal -> refusal.startsWith("503"))
            .anyMatch(refusal -> refusal.contains("max-reads"))
            .anyMatch(refusal -> refusal.contains("read-timeout"));
      } finally {
        released.countDown();
      }
      assertThat(served.get(path).get("records")).hasSize(1);
    }
  }

  @Test
  void aStuckGroupIsDescribedWhileHandlersHoldEveryThread() throws Exception {
    var released = new CountDownLatch(1);
    try (var served = new Served(folder, "dispatchers.handler.max-threads = 1")) {
      fill(served, "jobs", 100, Map.of());
      var jobs = served.engine.topic(TopicSpec.of("jobs", Codec.int32(), Codec.utf8()));
      jobs.group("workers").forEach(entry -> released.await());
      try {
        for (String path : List.of("/v1/groups/workers", "/v1/groups")) {
          await()
              .atMost(Duration.ofSeconds(8))
              .until(() -> served.send("GET", path, "").body().contains("HANDLING"));
        }
        await().until(() -> served.get("/v1/nodes").get("nodes").size() == 1);
        await().until(() -> served.get("/v1/topics").get("topics").size() == 1);
        await().until(() -> served.get("/v1/topics/jobs").get("partitions").size() == 1);
      } finally {
        released.countDown();
      }
    }
  }

  @Test
  void aCompressedTopicCountsAsItsRecordsDo() {
    try (var served = new Served(folder, ONE_MIB)) {
      fill(served, "packed", 2000, Map.of("compression.type", "gzip"));
      fill(served, "small", 600, Map.of("compression.type", "gzip"));

      assertThat(join(served.engine.admin().describeTopic("packed")).sizeBytes())
          .isLessThan(1 << 20);
      assertThat(served.refusal("/v1/tables/packed/rows")).startsWith("413");
      assertThat(served.get("/v1/tables/small/rows").get("size").asInt()).isEqualTo(6);
    }
  }

  @Test
  void tablesMakeRoomForEachOtherUnlessTheyAreBeingRead() {
    try (var served = new Served(folder, ONE_MIB)) {
      fill(served, "one", 600, Map.of());
      fill(served, "two", 600, Map.of());
      fill(served, "large", 1200, Map.of());
      for (String topic : List.of("one", "two", "one")) {
        assertThat(served.get("/v1/tables/" + topic + "/rows").get("size").asInt()).isEqualTo(6);
      }
      assertThat(open(served, "large", "")).isEqualTo(413);

      String cursor = served.post("/v1/tables/two/cursors", "").get("id").asText();
      assertThat(served.refusal("/v1/tables/one/rows")).startsWith("503").contains("being read");
      assertThat(open(served, "two", "{\"asOf\":\"2100-01-01T00:00:00Z\"}")).isEqualTo(503);
      assertThat(served.get("/v1/tables/two/rows").get("size").asInt()).isEqualTo(6);

      served.post("/v1/cursors/" + cursor + "/close", "");
      assertThat(served.get("/v1/tables/one/rows").get("size").asInt()).isEqualTo(6);
    }
  }
}
