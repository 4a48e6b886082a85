package dev.suvanto.server.http;

import static dev.suvanto.access.Operation.DESCRIBE;
import static dev.suvanto.access.Operation.DESCRIBE_CONFIGS;
import static dev.suvanto.access.Operation.READ;
import static dev.suvanto.server.http.Served.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.Start;
import dev.suvanto.TopicSpec;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.codec.Codec;
import dev.suvanto.server.api.ConnectorCalls;
import dev.suvanto.sql.ConnectorStatus;
import dev.suvanto.streams.Pipeline;
import java.net.InetAddress;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an answer that is allowed must still leave out. */
class DisclosureTest {
  private static final String CARD = "4111-1111";
  private static final TopicSpec<String, String> CARDS =
      TopicSpec.of("cards", Codec.utf8(), Codec.utf8());

  @TempDir static Path folder;
  private static Served served;

  @BeforeAll
  static void start() {
    served = new Served(folder, "group.heartbeat-interval = 100ms");
    var cards = served.engine.topic(CARDS);
    join(cards.send("ada", CARD));
    cards.group("billing").forEach(entry -> Integer.parseInt(entry.value()));
    served.engine.run(
        Pipeline.named("sums")
            .from(CARDS)
            .filter((name, card) -> Integer.parseInt(card) > 0)
            .to(TopicSpec.of("valid", Codec.utf8(), Codec.utf8())));
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @AfterEach
  void allowAll() {
    var access = served.engine.admin().access();
    join(access.removeRules(join(access.listRules())));
  }

  private static void deny(Operation operation, Resource resource) {
    join(
        served.engine.admin().access().addRules(List.of(Rule.deny(Rule.ANY, operation, resource))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"groups", "groups/billing", "groups/pipeline.sums", "pipelines/sums"})
  void aFailureIsQuotedOnlyToWhoMayReadItsRecord(String path) {
    await().until(() -> served.send("GET", "/v1/" + path, "").body().contains(CARD));
    deny(READ, Resource.topic("cards"));

    assertThat(served.get("/v1/" + path).toString()).contains("may read").doesNotContain(CARD);
  }

  @Test
  void aConnectorsProblemIsQuotedOnlyToWhoMayReadItsTopic() {
    var blocked =
        new ConnectorStatus(
            "out",
            "sink",
            "cards",
            "t",
            "db",
            ConnectorStatus.State.BLOCKED,
            1,
            OptionalLong.empty(),
            0,
            Optional.of("Failing row contains (" + CARD + ")."));
    var access = served.engine.admin().access();
    var caller = access.recognize(Optional.empty(), InetAddress.getLoopbackAddress()).orElseThrow();
    assertThat(ConnectorCalls.STATUS.visible().apply(caller, blocked)).isEqualTo(blocked);
    deny(READ, Resource.topic("cards"));

    var all = new ConnectorCalls.Statuses(List.of(blocked));
    assertThat(ConnectorCalls.LIST.visible().apply(caller, all).toString()).doesNotContain(CARD);
    assertThat(List.of(ConnectorCalls.STATUS, ConnectorCalls.STOP, ConnectorCalls.RESUME))
        .noneMatch(call -> call.visible().apply(caller, blocked).toString().contains(CARD));
  }

  @Test
  void aGroupShowsPositionsOnlyInTopicsThatMayBeDescribed() {
    var merger = served.engine.topic(TopicSpec.of("merger", Codec.utf8(), Codec.utf8()));
    List.of("a", "b", "c").forEach(key -> join(merger.send(key, "v")));
    join(served.engine.admin().resetGroup("audit", "merger", Start.oldest()));
    deny(DESCRIBE, Resource.topic("merger"));

    var moved = served.post("/v1/groups/audit/reset", "{\"topic\":\"cards\",\"to\":\"oldest\"}");
    assertThat(List.of(moved, served.get("/v1/groups/audit"), served.get("/v1/groups")))
        .allSatisfy(it -> assertThat(it.toString()).contains("cards").doesNotContain("merger"));
    assertThat(served.get("/v1/groups").at("/groups/0/lag").asInt()).isEqualTo(1);
  }

  @Test
  void settingsAreShownOnlyToWhoMayDescribeThem() {
    assertThat(served.get("/v1/topics/cards").at("/topic/settings")).isNotEmpty();
    deny(DESCRIBE_CONFIGS, Resource.topic("cards"));

    assertThat(served.get("/v1/topics/cards").at("/topic/settings")).isEmpty();
    assertThat(served.get("/v1/topics").at("/topics/0/settings")).isEmpty();
    assertThat(served.post("/v1/topics/cards/settings", "").get("settings")).isEmpty();
  }

  @Test
  void theEnginesOwnTopicsCannotBeChanged() {
    assertThat(
            List.of(
                served.send("DELETE", "/v1/topics/__groups", ""),
                served.send(
                    "POST", "/v1/topics/__groups/settings", "{\"set\":{\"retention.ms\":\"1\"}}"),
                served.send(
                    "POST", "/v1/topics/__groups/partitions", "{\"total\":9,\"force\":true}"),
                served.send("POST", "/v1/topics/__groups/compact", ""),
                served.send("PUT", "/v1/topics/__journal.x", ""),
                served.send("POST", "/v1/topics/__groups/records", "{\"value\":1}")))
        .allSatisfy(
            answer -> assertThat(answer.statusCode()).as(answer.body()).isBetween(400, 409));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"topics/__groups/records", "topics/__groups/tail", "tables/__groups/rows"})
  void theEnginesOwnTopicsCannotBeRead(String path) throws Exception {
    var request = served.request("/v1/" + path).build();
    var answer = served.client.send(request, HttpResponse.BodyHandlers.ofInputStream());
    answer.body().close();
    assertThat(answer.statusCode()).isEqualTo(404);
  }
}
