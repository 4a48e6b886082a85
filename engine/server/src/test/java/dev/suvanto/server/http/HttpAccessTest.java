package dev.suvanto.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Start;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.access.Access;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.actors.cluster.Authority;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.access.ListenerSecurity;
import dev.suvanto.server.api.Call;
import dev.suvanto.streams.Pipeline;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every call, over TLS, as a stranger, as a user who lacks a right, and as one who has them all.
 */
class HttpAccessTest {
  /** A call's body or query, and the rights that it needs. */
  private record Row(String body, List<Rule> rights) {}

  private static final Rule READ = onTopic(Operation.READ);
  private static final Rule WRITE = onTopic(Operation.WRITE);
  private static final Rule SEE_CLUSTER = Rule.allow("ada", Operation.DESCRIBE, Resource.CLUSTER);
  private static final Rule ALTER_CLUSTER = Rule.allow("ada", Operation.ALTER, Resource.CLUSTER);

  private static final Rule SEE_PIPELINE =
      Rule.allow("ada", Operation.DESCRIBE, Resource.group("pipeline.mine"));

  /** Lists are not refused: they leave out what is hidden. */
  private static final Set<String> LISTS =
      Set.of("GET /v1/topics", "GET /v1/groups", "GET /v1/pipelines");

  private static final Map<String, Row> TABLE = new HashMap<>();

  static {
    row("GET /", "");
    row("GET /console/{file}", "");
    row("GET /v1/topics", "", onTopic(Operation.DESCRIBE));
    row("PUT /v1/topics/{topic}", "", onTopic(Operation.CREATE));
    row("GET /v1/topics/{topic}", "", onTopic(Operation.DESCRIBE));
    row("POST /v1/topics/{topic}/settings", "", onTopic(Operation.ALTER_CONFIGS));
    row("POST /v1/topics/{topic}/partitions", "{\"total\":1}", onTopic(Operation.ALTER));
    row("POST /v1/topics/{topic}/compact", "", onTopic(Operation.ALTER));
    row("DELETE /v1/topics/{topic}", "", onTopic(Operation.DELETE));
    row("GET /v1/groups", "", onGroup(Operation.DESCRIBE));
    row("GET /v1/groups/{group}", "", onGroup(Operation.DESCRIBE));
    row(
        "POST /v1/groups/{group}/reset",
        "{\"to\":\"oldest\",\"topic\":\"mine\"}",
        onGroup(Operation.READ),
        READ);
    row("DELETE /v1/groups/{group}", "", onGroup(Operation.DELETE));
    row("GET /v1/transactions", "", SEE_CLUSTER);
    row("POST /v1/transactions/{id}/abort", "", ALTER_CLUSTER);
    row("GET /metrics", "", SEE_CLUSTER);
    row("GET /v1/metrics", "", SEE_CLUSTER);
    row("GET /health/live", "");
    row("GET /health/ready", "");
    row("GET /v1/nodes", "", SEE_CLUSTER);
    row("POST /v1/nodes/{id}/drain", "", ALTER_CLUSTER);
    row("POST /v1/nodes/{id}/resume", "", ALTER_CLUSTER);
    row("POST /v1/nodes/{id}/remove", "", ALTER_CLUSTER);
    row("GET /v1/connectors", "", SEE_CLUSTER);
    row("POST /v1/connectors", "{\"settings\":{}}", ALTER_CLUSTER);
    row("GET /v1/connectors/{name}", "", SEE_CLUSTER);
    row("POST /v1/connectors/{name}/stop", "", ALTER_CLUSTER);
    row("POST /v1/connectors/{name}/resume", "", ALTER_CLUSTER);
    row("DELETE /v1/connectors/{name}", "", ALTER_CLUSTER);
    row("GET /v1/mirrors", "", SEE_CLUSTER);
    row("POST /v1/mirrors", "{\"from\":\"\"}", ALTER_CLUSTER);
    row("GET /v1/mirrors/{name}", "", SEE_CLUSTER);
    row("POST /v1/mirrors/{name}/stop", "", ALTER_CLUSTER);
    row("POST /v1/captures/{name}/remove", "{\"settings\":{}}", ALTER_CLUSTER);
    row("GET /v1/backups", "", SEE_CLUSTER);
    row("POST /v1/backups", "", ALTER_CLUSTER);
    row("POST /v1/backups/verify", "", ALTER_CLUSTER);
    row("POST /v1/backups/prune", "{\"keep\":1}", ALTER_CLUSTER);
    row("GET /v1/backups/jobs/{id}", "", SEE_CLUSTER);
    row("GET /v1/users", "", SEE_CLUSTER);
    row("PUT /v1/users/{user}", "{\"password\":\"p\"}", ALTER_CLUSTER);
    row("DELETE /v1/users/{user}", "", ALTER_CLUSTER);
    row("GET /v1/rules", "", SEE_CLUSTER);
    row("POST /v1/rules/add", "", ALTER_CLUSTER);
    row("POST /v1/rules/remove", "", ALTER_CLUSTER);
    row("GET /v1/openapi.json", "");
    row("POST /v1/topics/{topic}/records", "{\"key\":\"k\",\"value\":1}", WRITE);
    row("POST /v1/topics/{topic}/batches", "{\"records\":[{\"key\":1,\"value\":1}]}", WRITE);
    row("GET /v1/topics/{topic}/records", "", READ);
    row("GET /v1/topics/{topic}/tail", "?partition=9", READ);
    row("GET /v1/tables/{topic}/row", "?key=k", READ);
    row("GET /v1/tables/{topic}/rows", "", READ);
    row("GET /v1/pipelines", "", SEE_PIPELINE);
    row("GET /v1/pipelines/{pipeline}", "", SEE_PIPELINE);
    row(
        "GET /v1/pipelines/{pipeline}/stores/{store}",
        "",
        Rule.allow("ada", Operation.READ, Resource.topic("pipeline.mine.n.changelog")));
    row("POST /v1/topics/{topic}/producers", "", WRITE);
    row("POST /v1/producers/{id}/check", "{\"keyBytes\":1,\"valueBytes\":1}", WRITE);
    row("POST /v1/producers/{id}/records", "{\"sequence\":0}", WRITE);
    row("DELETE /v1/producers/{id}", "", WRITE);
    row(
        "POST /v1/topics/{topic}/cursors",
        "{\"group\":\"mine-too\"}",
        READ,
        Rule.allow("ada", Operation.READ, Resource.group("mine-too")));
    row("POST /v1/tables/{topic}/cursors", "", READ);
    row("POST /v1/cursors/{id}/next", "", READ);
    row("POST /v1/cursors/{id}/renew", "", READ);
    row("POST /v1/cursors/{id}/close", "", READ);
  }

  @TempDir static Path folder;
  private static Authority authority;
  private static Suvanto engine;
  private static Access access;
  private static HttpApi api;
  private static HttpClient client;
  private static Contract contract;

  private static Rule onTopic(Operation operation) {
    return Rule.allow("ada", operation, Resource.topic("mine"));
  }

  private static Rule onGroup(Operation operation) {
    return Rule.allow("ada", operation, Resource.group("mine"));
  }

  private static void row(String call, String body, Rule... rights) {
    TABLE.put(call, new Row(body, List.of(rights)));
  }

  @BeforeAll
  static void start() throws Exception {
    authority = new Authority(folder, "authority");
    var files = authority.pem("127.0.0.1", "EC", authority);
    var config =
        ConfigFactory.parseMap(files)
            .atPath("suvanto.access")
            .withFallback(ConfigFactory.parseString("suvanto.access.authentication = on"))
            .withFallback(ConfigFactory.load());
    engine = Suvanto.open(folder.resolve("data"), config);
    access = engine.admin().access();
    join(access.putUser("ada", "ada's"));
    join(access.putUser("bob", "bob's"));
    api = HttpApi.start("127.0.0.1", 0, () -> engine, config);
    client = client(Map.of("tls.ca", files.get("tls.ca")));
    contract = new Contract(send(client, "GET", "/v1/openapi.json", "", null).body());
    var clicks = TopicSpec.of("clicks", Codec.utf8(), Codec.utf8());
    var counts = TopicSpec.of("counts", Codec.utf8(), Codec.int64());
    join(engine.topic(clicks).send("a", "b"));
    join(
        engine
            .run(Pipeline.named("mine").from(clicks).groupByKey().count("n").to(counts))
            .started());
  }

  @AfterAll
  static void stop() {
    api.close();
    engine.close();
  }

  @BeforeEach
  void restore() {
    join(engine.topic(TopicSpec.of("mine", Codec.bytes(), Codec.bytes()).compacted()).ready());
    join(engine.admin().resetGroup("mine", "mine", Start.oldest()));
  }

  static Stream<Call<?, ?>> calls() {
    return api.calls().stream();
  }

  @ParameterizedTest
  @MethodSource("calls")
  void eachCallNeedsExactlyItsRights(Call<?, ?> call) throws Exception {
    String name = call.method() + " " + call.path();
    assertThat(TABLE).as("the rights of each call").containsKey(name);
    var row = TABLE.get(name);
    String path = call.pathFor(subjectFor(call.path())).replace("{store}", "n");

    grant(row.rights());
    if (!call.need().needsLogin()) {
      assertThat(row.rights()).as("the rights of a call that needs no login").isEmpty();
      assertThat(send(client, "GET", path, "", null).statusCode()).isIn(200, 404);
      return;
    }
    assertThat(send(client, call.method(), path, row.body(), null).statusCode()).isEqualTo(401);
    assertThat(send(client, call.method(), path, row.body(), "ada:bob's").statusCode())
        .isEqualTo(401);
    for (var missing : row.rights()) {
      grant(row.rights().stream().filter(right -> !right.equals(missing)).toList());
      var denied = send(client, call.method(), path, row.body(), "ada:ada's");
      if (LISTS.contains(name)) {
        assertThat(denied.body()).endsWith("[]}");
      } else {
        assertThat(denied.statusCode()).isEqualTo(403);
        assertThat(denied.body()).contains("DENIED", missing.operation().name());
      }
    }
    grant(row.rights());
    var allowed = send(client, call.method(), path, row.body(), "ada:ada's");
    assertThat(allowed.statusCode()).as(allowed.body()).isIn(200, 400, 404, 409);
    contract.check(call.method(), path, row.body(), allowed);
    assertThat(!LISTS.contains(name) || allowed.body().contains("mine")).isTrue();
  }

  @Test
  void aCursorServesOnlyItsOpener() throws Exception {
    String path = "/v1/cursors/" + subjectFor("/v1/cursors/") + "/next";
    grant(List.of(Rule.allow(Rule.ANY, Operation.ALL, Resource.topic(Rule.ANY))));

    assertThat(send(client, "POST", path, "", "bob:bob's").statusCode()).isEqualTo(410);
    assertThat(send(client, "POST", path, "", "ada:ada's").statusCode()).isEqualTo(200);
  }

  @Test
  void aTailEndsWhenItsRightIsTakenAway() throws Exception {
    grant(List.of(READ));
    var request =
        HttpRequest.newBuilder(api.url().resolve("/v1/topics/mine/tail"))
            .header("Authorization", basic("ada:ada's"));
    try (var tail = new EventReader(client, request)) {
      tail.next();
      grant(List.of());
      var topic = engine.topic(TopicSpec.of("mine", Codec.utf8(), Codec.utf8()));
      join(topic.send("k", "secret"));

      assertThat(tail.next().data()).contains("DENIED").doesNotContain("secret");
      assertThat(tail.ended()).isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource("calls")
  void noCallServesAnotherSiteOrTakesABodyOfUnknownLength(Call<?, ?> call) throws Exception {
    var uri = api.url().resolve(call.pathFor("mine").replace("{store}", "n"));
    var request =
        HttpRequest.newBuilder(uri)
            .header("Content-Type", "application/json")
            .header("Authorization", basic("ada:ada's"));
    var endless = HttpRequest.BodyPublishers.ofInputStream(InputStream::nullInputStream);
    var ignored = HttpResponse.BodyHandlers.discarding();

    assertThat(
            client
                .send(request.copy().method(call.method(), endless).build(), ignored)
                .statusCode())
        .isEqualTo(411);
    request.method(call.method(), HttpRequest.BodyPublishers.noBody());
    assertThat(
            client
                .send(request.header("Origin", "https://other.example").build(), ignored)
                .statusCode())
        .isEqualTo(403);
  }

  @Test
  void noRightLetsAnyoneWriteAnInternalTopic() throws Exception {
    grant(List.of(Rule.allow("ada", Operation.ALL, Resource.topic(Rule.ANY))));
    assertThat(send(client, "POST", "/v1/topics/__groups/producers", "", "ada:ada's").statusCode())
        .isEqualTo(404);
  }

  @Test
  void aCertificateStandsForItsSubjectIfItsAuthorityIsTrusted() throws Exception {
    grant(List.of(Rule.allow("CN=node", Operation.DESCRIBE, Resource.CLUSTER)));
    var known = client(authority.pem("127.0.0.1", "EC", authority));
    var foreign = client(new Authority(folder, "other").pem("127.0.0.1", "EC", authority));

    assertThat(send(known, "GET", "/v1/nodes", "", null).statusCode()).isEqualTo(200);
    assertThat(send(known, "GET", "/v1/topics/mine", "", null).body())
        .contains("'CN=node' has no right");
    var refused = send(foreign, "GET", "/v1/nodes", "", null);
    assertThat(refused.statusCode()).isEqualTo(401);
    assertThat(refused.headers().firstValue("WWW-Authenticate").orElseThrow()).startsWith("Basic");
  }

  @Test
  void passwordsNeedTls() {
    var plain =
        ConfigFactory.parseString("suvanto.access.authentication = on")
            .withFallback(ConfigFactory.load());
    assertThatThrownBy(() -> HttpApi.start("127.0.0.1", 0, () -> engine, plain))
        .hasMessageContaining("passwords would travel as they are");
  }

  private static String subjectFor(String path) throws Exception {
    if (!path.startsWith("/v1/producers/") && !path.startsWith("/v1/cursors/")) {
      return "mine";
    }
    grant(List.of(READ, WRITE));
    var opened = send(client, "POST", "/v1/topics/mine/" + path.split("/", -1)[2], "", "ada:ada's");
    return new ObjectMapper().readTree(opened.body()).get("id").asText();
  }

  private static void grant(List<Rule> rules) {
    join(access.removeRules(join(access.listRules())));
    join(access.addRules(rules));
  }

  private static HttpClient client(Map<String, Object> files) {
    var tls = ListenerSecurity.clientContext(ConfigFactory.parseMap(files).getConfig("tls"), "");
    return HttpClient.newBuilder().sslContext(tls.orElseThrow()).build();
  }

  private static HttpResponse<String> send(
      HttpClient from, String method, String path, String body, String login) throws Exception {
    var request =
        HttpRequest.newBuilder(api.url().resolve(method.equals("GET") ? path + body : path))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(method.equals("GET") ? "" : body));
    if (login != null) {
      request.header("Authorization", basic(login));
    }
    return from.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private static String basic(String login) {
    return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
  }

  private static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
