package dev.suvanto.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.Start;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.codec.Codec;
import dev.suvanto.metrics.Health;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Metrics and health, on a server that wants a login. */
class MonitoringTest {
  private final HttpClient client = HttpClient.newHttpClient();
  private volatile Suvanto engine;
  private HttpApi api;
  private volatile boolean offered = true;

  @BeforeEach
  void start(@TempDir Path folder) {
    var config =
        ConfigFactory.parseString(
                "suvanto.access { authentication = on, insecure = on }, suvanto.dispatchers.handler.max-threads = 2")
            .withFallback(ConfigFactory.load());
    engine = Suvanto.open(folder, config);
    api = HttpApi.start("127.0.0.1", 0, this::offer, config);
  }

  @AfterEach
  void stop() {
    api.close();
    engine.close();
  }

  private Suvanto offer() {
    if (!offered) {
      throw new RefusedException(RefusedException.Reason.UNAVAILABLE, "It is starting.");
    }
    return engine;
  }

  @Test
  void aCallerLearnsOnlyOfWhatItMayDescribe() throws Exception {
    for (var name : List.of("mine", "secret")) {
      join(engine.topic(TopicSpec.of(name, Codec.utf8(), Codec.utf8())).send("k", "v"));
    }
    for (var name : List.of("mine", "secret")) {
      join(engine.admin().resetGroup(name, "mine", Start.oldest()));
      join(engine.admin().resetGroup(name, "secret", Start.oldest()));
    }
    var access = engine.admin().access();
    join(access.putUser("ada", "ada's"));
    join(
        access.addRules(
            List.of(
                Rule.allow("ada", Operation.DESCRIBE, Resource.CLUSTER),
                Rule.allow("ada", Operation.DESCRIBE, Resource.topic("mine")),
                Rule.allow("ada", Operation.DESCRIBE, Resource.group("mine")))));

    assertThat(asAda("/metrics"))
        .contains("suvanto_group_lag{group=\"mine\",topic=\"mine\"} 1.0")
        .contains("suvanto_topic_written_records_total{topic=\"mine\"} 1.0")
        .contains("suvanto_written_records_total 2.0")
        .doesNotContain("secret");
    var totals = new ObjectMapper().readTree(asAda("/v1/metrics"));
    assertThat(totals.get("health").asText()).isEqualTo("READY");
    assertThat(totals.get("writtenRecords").asLong()).isEqualTo(2);
    assertThat(totals.get("lag").asLong()).isEqualTo(1);
    assertThat(totals.get("writeSeconds").asDouble()).isPositive();
    assertThat(totals.get("diskFreeBytes").asLong())
        .isBetween(1L, totals.get("diskTotalBytes").asLong());
  }

  @Test
  void aScrapeIsAnsweredWhileHandlersHoldEveryThread() throws Exception {
    var access = engine.admin().access();
    join(access.putUser("ada", "ada's"));
    join(access.addRules(List.of(Rule.allow("ada", Operation.DESCRIBE, Resource.CLUSTER))));
    asAda("/metrics");
    var jobs = engine.topic(TopicSpec.of("jobs", Codec.utf8(), Codec.utf8()));
    join(jobs.send("k", "v"));
    var held = new CountDownLatch(2);
    var released = new CountDownLatch(1);
    try {
      for (var group : List.of("one", "two")) {
        jobs.group(group)
            .forEach(
                entry -> {
                  held.countDown();
                  released.await();
                });
      }
      held.await();

      assertThat(asAda("/metrics")).contains("suvanto_written_records_total 1.0");
      assertThat(probes()).containsExactly("200 yes", "200 yes");
    } finally {
      released.countDown();
    }
  }

  @Test
  void aScrapeDoesNotWaitForANodeThatCannotStart(@TempDir Path folder) throws Exception {
    engine.close();
    try (var silentSeed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var cluster = "suvanto.cluster { address = \"127.0.0.1:%d\", seeds = [\"127.0.0.1:%d\"] }";
      engine =
          Suvanto.open(
              folder,
              ConfigFactory.parseString(cluster.formatted(freePort(), silentSeed.getLocalPort())));

      assertThat(probes()).containsExactly("200 yes", "503 no");
      assertThat(probe("/metrics")).startsWith("503").contains("is starting");
    }
  }

  @Test
  void aNodeThatCouldNotStartIsNotLive(@TempDir Path folder) throws Exception {
    engine.close();
    try (var first = Suvanto.open(folder)) {
      join(first.ready());
    }
    try (var files = Files.walk(folder)) {
      for (var copy :
          files.filter(it -> it.getFileName().toString().startsWith("raft.")).toList()) {
        Files.writeString(copy, "x".repeat((int) Files.size(copy)));
      }
    }
    engine = Suvanto.open(folder);

    assertThat(engine.ready()).failsWithin(Duration.ofSeconds(20));
    assertThat(engine.metrics().health()).isEqualTo(Health.FAILED);
    assertThat(probes()).containsExactly("503 no", "503 no");
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  @Test
  void probesNeedNoLoginAndGiveNoReason() throws Exception {
    join(engine.ready());
    assertThat(probes()).containsExactly("200 yes", "200 yes");
    offered = false;
    assertThat(probes()).containsExactly("200 yes", "503 no");
    offered = true;
    engine.close();
    assertThat(probes()).containsExactly("503 no", "503 no");
  }

  private List<String> probes() throws Exception {
    return List.of(probe("/health/live"), probe("/health/ready"));
  }

  private String probe(String path) throws Exception {
    var answer = send(HttpRequest.newBuilder(api.url().resolve(path)));
    return answer.statusCode() + " " + answer.body().strip();
  }

  private String asAda(String path) throws Exception {
    String login = "Basic " + Base64.getEncoder().encodeToString("ada:ada's".getBytes(UTF_8));
    return send(HttpRequest.newBuilder(api.url().resolve(path)).header("Authorization", login))
        .body();
  }

  private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return client.send(
        request.timeout(Duration.ofSeconds(30)).build(), HttpResponse.BodyHandlers.ofString());
  }

  private static void join(CompletionStage<?> stage) {
    stage.toCompletableFuture().join();
  }
}
