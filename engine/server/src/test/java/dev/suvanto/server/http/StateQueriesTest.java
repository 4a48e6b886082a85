package dev.suvanto.server.http;

import static dev.suvanto.server.http.Served.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.suvanto.Outgoing;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.KeyJson;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.state.Backend;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.streams.window.Windows;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables, pipelines and their stores. */
class StateQueriesTest {
  record Sum(long cents) {}

  record Stay(int nights, LocalDate from) {}

  record Booking(String text, Stay stay, boolean paid, UUID id, Instant at) {}

  private static final String SHOP = "/v1/pipelines/shop";
  private static final long TABLE_BYTES = 1 << 20;

  @TempDir static Path folder;
  private static Served served;

  @BeforeAll
  static void start() {
    double share = (double) TABLE_BYTES / Runtime.getRuntime().maxMemory();
    served = new Served(folder, "http.table-heap-share = " + share);
    var words =
        served.engine.topic(TopicSpec.of("words", Codec.utf8(), Codec.utf8()).partitions(3));
    List.of("b", "ab", "", "a", "ac", "c").forEach(word -> words.send(word, word));
    join(words.flush());

    var sales = TopicSpec.of("sales", Codec.utf8(), Codec.int64());
    var pipeline = Pipeline.named("shop");
    var stream = pipeline.from(sales).eventTime(cents -> Instant.ofEpochSecond(cents * 30));
    stream.groupBy(cents -> cents - 2).keyCodec(Codec.int64()).count("prices");
    stream
        .groupByKey()
        .window(Windows.tumbling(Duration.ofMinutes(1)).grace(Duration.ofHours(1)))
        .aggregate("sums", () -> new Sum(0), (sum, cents) -> new Sum(sum.cents() + cents));
    for (long cents = 1; cents <= 3; cents++) {
      served.engine.topic(sales).send("ada", cents);
    }
    join(served.engine.run(pipeline).started());
    await().until(() -> served.get(SHOP + "/stores/prices").get("rows").size() == 3);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void aLookupSeesEveryWriteBeforeIt() {
    var topic = served.engine.topic(TopicSpec.of("people", Codec.utf8(), Codec.utf8()));
    String ada = "/v1/tables/people/row?key=ada%20l";
    for (int age = 0; age < 20; age++) {
      join(
          topic.send(
              Outgoing.of("ada l", "[" + age + "]").at(Instant.now().plusSeconds(age * 60L))));
      assertThat(served.get(ada).at("/value/0").asInt()).isEqualTo(age);
    }
    assertThat(served.get(ada + "&asOf=" + Instant.now().plusSeconds(60)).at("/value/0").asInt())
        .isEqualTo(1);

    served.post("/v1/topics/people/records", "{\"key\":\"ada l\",\"value\":null}");
    assertThat(served.refusal(ada)).isEqualTo("404 Key 'ada l' has no value in topic 'people'.");
  }

  @ParameterizedTest
  @CsvSource({
    "/v1/tables/words/rows?limit=1, |a|ab|ac|b|c",
    "/v1/tables/words/rows?limit=4&backward=true, c|b|ac|ab|a|",
    "/v1/tables/words/rows?limit=2&prefix=a, a|ab|ac",
    "/v1/tables/words/rows?limit=2&prefix=a&backward=true, ac|ab|a",
    "/v1/tables/words/rows?limit=2&from=ab&until=c, ab|ac|b",
    "/v1/tables/words/rows?from=c&until=a, ''",
    "/v1/pipelines/shop/stores/prices?limit=1, -1|0|1",
    "/v1/pipelines/shop/stores/prices?limit=2&backward=true&until=1, 0|-1",
    "/v1/pipelines/shop/stores/prices?key=-1, -1"
  })
  void rangesComePageByPage(String path, String keys) {
    var read = new ArrayList<String>();
    JsonNode page = served.get(path);
    read.addAll(page.findValuesAsText("key"));
    while (page.has("next")) {
      page = served.get(path + "&cursor=" + page.get("next").asText());
      read.addAll(page.findValuesAsText("key"));
    }
    assertThat(String.join("|", read)).isEqualTo(keys);
  }

  @Test
  void keysOfRecordsAndWindowsAreShownInTheirParts() {
    var visit =
        new Booking("<b>\0", new Stay(-3, LocalDate.EPOCH), true, new UUID(0, 1), Instant.EPOCH);
    var visits = Codec.key(Booking.class);
    join(served.engine.topic(TopicSpec.of("visits", visits, Codec.utf8())).send(visit, "v"));
    join(
        served
            .engine
            .topic(TopicSpec.of("hourly", Windowed.codec(visits), Codec.utf8()))
            .send(new Windowed<>(visit, 0, 3_600_000), "v"));
    JsonNode row = served.get("/v1/tables/visits/rows").at("/rows/0");
    JsonNode hourly = served.get("/v1/topics/hourly/records").at("/records/0/keyShown");

    assertThat(row.get("keyShown"))
        .isEqualTo(hourly.get("key"))
        .hasToString(
            "{\"text\":\"<b>\\u0000\",\"stay\":{\"nights\":-3,\"from\":\"1970-01-01\"},\"paid\":true,\"id\":\"00000000-0000-0000-0000-000000000001\",\"at\":\"1970-01-01T00:00:00Z\"}");
    assertThat(hourly.get("end").asText()).isEqualTo("1970-01-01T01:00:00Z");

    byte[] whole = row.get("key").asText().transform(Base64.getDecoder()::decode);
    assertThat(whole).isEqualTo(visits.encode(visit));
    assertThat(List.of(3, whole.length - 1, whole.length + 1))
        .allMatch(
            length ->
                KeyJson.of(Arrays.copyOf(whole, length), served.engine.admin().shapes()).isEmpty());
  }

  @Test
  void aTopicThatCouldFillTheHeapIsNotLoaded() {
    var topic = served.engine.topic(TopicSpec.of("large", Codec.int32(), Codec.utf8()));
    IntStream.range(0, 20).forEach(key -> topic.send(key, "v".repeat(100_000)));
    join(topic.flush());

    assertThat(served.refusal("/v1/tables/large/rows")).startsWith("413").contains("heap-share");
  }

  @Test
  void aTaskThatLoadsItsStateSaysSoInItsGroup() {
    var released = new CompletableFuture<Void>();
    Backend slow =
        directory -> {
          released.join();
          return Backend.rocksDb().open(directory);
        };
    var words = TopicSpec.of("words", Codec.utf8(), Codec.utf8());
    var counts = TopicSpec.of("counts", Codec.utf8(), Codec.int64());
    var job =
        served.engine.run(
            Pipeline.named("slow").from(words).groupByKey().count("n").to(counts).storeOn(slow));
    Callable<List<String>> states =
        () ->
            served
                .send("GET", "/v1/groups/pipeline.slow", "")
                .body()
                .transform(Contract::parse)
                .findValuesAsText("state");
    try {
      await().until(states, List.of("RESTORING", "RESTORING", "RESTORING")::equals);
    } finally {
      released.complete(null);
    }
    await().until(states, List.of("CAUGHT_UP", "CAUGHT_UP", "CAUGHT_UP")::equals);
    join(job.stop());
  }

  @Test
  void windowsShowTheirBoundsAndTheirKryoValues() {
    JsonNode rows =
        served.get(SHOP + "/stores/sums?key=ada&fromTime=1970-01-01T00:01:00Z").get("rows");

    assertThat(rows).hasSize(1);
    assertThat(rows.at("/0/end").asText()).isEqualTo("1970-01-01T00:02:00Z");
    assertThat(rows.at("/0/value")).hasToString("{\"cents\":5}");
    assertThat(served.get(SHOP + "/stores/prices").findValuesAsText("value"))
        .containsExactly("1", "1", "1");
  }

  @Test
  void aPipelineShowsItsGraphAndItsProgress() {
    JsonNode shop = await().until(() -> served.get(SHOP), it -> it.get("lag").asInt() == 0);
    JsonNode steps = shop.at("/graph/steps");
    JsonNode counting =
        steps
            .valueStream()
            .filter(it -> it.at("/stores/0").asText().equals("prices"))
            .findAny()
            .orElseThrow();
    JsonNode before = steps.get(counting.at("/inputs/0/step").asInt());

    assertThat(served.get("/v1/pipelines").get("pipelines")).map(JsonNode::asText).contains("shop");
    assertThat(steps.at("/0/topic").asText()).isEqualTo("sales");
    assertThat(before.get("kind").asText()).isEqualTo("REPARTITION");
    assertThat(counting.get("section")).isEqualTo(before.get("topic"));
    assertThat(shop.get("tasks").findValuesAsText("section"))
        .hasSameElementsAs(steps.findValuesAsText("section"));
    assertThat(Instant.parse(shop.get("watermark").asText())).isBefore(Instant.ofEpochSecond(91));
  }

  @ParameterizedTest
  @CsvSource({
    "tables/none/rows, 404 Topic 'none'",
    "tables/words/row, 'key' is missing",
    "tables/words/row?key=a&asOf=soon, 'asOf' does not fit",
    "tables/words/rows?prefix=a&from=a, cannot go with",
    "tables/words/rows?cursor=%25, cursor",
    "pipelines/none, 404 No pipeline",
    "pipelines/a.b/stores/c, cannot be named",
    "pipelines/shop/stores/none, 404 Pipeline 'shop' has no store",
    "pipelines/shop/stores/prices?store=sums, twice",
    "pipelines/shop/stores/prices?key=x, not valid int64",
    "pipelines/shop/stores/prices?cursor=x, 400",
    "pipelines/shop/stores/prices?toTime=2027-01-01T00:00:00Z, no windows"
  })
  void aBadQueryIsExplained(String path, String words) {
    assertThat(served.refusal("/v1/" + path)).startsWith("4").contains(words);
  }
}
