package dev.suvanto.server.http;

import static dev.suvanto.server.http.Served.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.suvanto.Entry;
import dev.suvanto.Header;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Writing in one request, and reading page by page. */
class RecordsTest {
  record Person(String name, int age) {}

  @TempDir static Path folder;
  private static Served served;
  private static List<Entry<String, String>> mixed;

  @BeforeAll
  static void start() {
    served = new Served(folder, "http.scan-size = 40 KiB");
    var topic = create("mixed", 3);
    var random = new Random(1);
    for (int i = 0; i < 900; i++) {
      var record = Outgoing.of("k" + random.nextInt(40), "v".repeat(i % 97 == 0 ? 30_000 : 9));
      topic.send(
          record.toPartition(random.nextInt(3)).at(Instant.ofEpochMilli(random.nextInt(999))));
    }
    join(topic.flush());
    mixed = all(topic);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  /** With few cores, a stage that asks for the common pool gets a new thread instead. */
  @Test
  void pagesNeedNeitherTheCommonPoolNorAThreadEach() throws IOException {
    var page = served.request("/v1/topics/mixed/records?limit=1").build().uri().toURL();
    var threads = ManagementFactory.getThreadMXBean();
    var busy = new Semaphore(0);
    for (int i = 0; i < ForkJoinPool.getCommonPoolParallelism(); i++) {
      ForkJoinPool.commonPool().execute(busy::acquireUninterruptibly);
    }
    try {
      long before = threads.getTotalStartedThreadCount();
      for (int i = 0; i < 200; i++) {
        try (var answer = page.openStream()) {
          assertThat(new String(answer.readAllBytes(), UTF_8)).contains("\"offset\"");
        }
      }
      assertThat(threads.getTotalStartedThreadCount() - before).isLessThan(150);
    } finally {
      busy.release(ForkJoinPool.getCommonPoolParallelism());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
    "héllo 😀"                              | héllo 😀
    { "n": 1.50, "big": [1e999, -0, null] } | {"n":1.50,"big":[1e999,-0,null]}
    12345678901234567890.10                 | 12345678901234567890.10
    true                                    | true
    "a", "valueEncoding": "json"            | "a"
    "YWI=", "valueEncoding": "base64"       | ab
    1633837924, "valueEncoding": "int32"    | abcd
    null                                    |
    """)
  void aValueIsStoredAsItWasMeant(String given, String stored) {
    var topic = served.engine.topic(TopicSpec.of("values", Codec.utf8(), Codec.utf8()));
    join(topic.ready());

    var place = served.post("/v1/topics/values/records", "{\"value\":" + given + "}");

    var entry = all(topic).get(place.get("offset").asInt());
    assertThat(entry.value()).isEqualTo(stored);
    assertThat(entry.key()).isNull();
  }

  @Test
  void aRecordKeepsAllItsParts() {
    var topic = create("parts", 4);

    served.post(
        "/v1/topics/parts/records",
        """
        {"key":"<b>","value":{"a":1},"partition":3,"timestamp":"2027-01-02T03:04:05.006Z",
         "headers":[{"name":"h","value":"x"},{"name":"h"},
                    {"name":"b","value":"/w==","valueEncoding":"base64"}]}""");

    assertThat(all(topic).get(0).headers()).startsWith(Header.of("h", "x"), new Header("h", null));
    assertThat(served.get("/v1/topics/parts/records").at("/records/0"))
        .isEqualTo(
            Contract.parse(
                """
                {"partition":3,"offset":0,"timestamp":"2027-01-02T03:04:05.006Z","key":"<b>",
                 "keyBytes":3,"value":{"a":1},"valueBytes":7,
                 "headers":[{"name":"h","value":"x"},{"name":"h","value":null},
                            {"name":"b","value":"/w==","valueEncoding":"base64"}]}"""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
    {"key":"k"}                                      | 'value' is missing
    {"value":"?","valueEncoding":"base64"}           | not valid base64
    {"value":1.5,"valueEncoding":"int64"}            | not valid int64
    {"value":"\\ud800"}                              | not valid text
    {"value":1,"valueEncoding":"rot13"}              | valueEncoding
    {"value":1,"partition":1}                        | partition
    {"value":1,"partition":-1}                       | partition
    {"value":1,"timestamp":"+999999999-01-01T00:00:00Z"} | time
    {"value":1,"headers":[{"value":1}]}              | 'name' is missing
    {"value":{"a":                                   | value
    """)
  void oneBadRecordKeepsItsWholeBatchOut(String bad, String words) {
    var topic = served.engine.topic(TopicSpec.of("strict", Codec.utf8(), Codec.utf8()));
    join(topic.ready());

    for (var answer :
        List.of(
            served.send("POST", "/v1/topics/strict/records", bad),
            served.send(
                "POST",
                "/v1/topics/strict/batches",
                "{\"records\":[{\"value\":1}," + bad + "]}"))) {
      assertThat(answer.statusCode()).as(answer.body()).isIn(400, 404);
      assertThat(answer.body()).contains(words).doesNotContain("java");
    }
    assertThat(all(topic)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "false, 7, , ",
    "true, 7, , ",
    "false, 1000, , ",
    "true, 1000, , ",
    "false, 3, k5, ",
    "true, 3, k5, ",
    "false, 50, , 1",
    "true, 50, k6, 2",
    "true, 1, absent, "
  })
  void pagesGiveEachRecordOnceAndInOrder(boolean backward, int limit, String key, Integer only) {
    String query =
        "backward=%s&limit=%d&cutAt=4".formatted(backward, limit)
            + (key == null ? "" : "&key=" + key)
            + (only == null ? "" : "&partition=" + only);

    List<Position> read = walk("mixed", query, limit);

    Comparator<Position> order = Comparator.comparing(Position::offset);
    read.sort(Comparator.comparing(Position::partition));
    assertThat(read)
        .isEqualTo(
            mixed.stream()
                .filter(entry -> key == null || key.equals(entry.key()))
                .filter(entry -> only == null || entry.partition() == only)
                .map(Entry::position)
                .sorted(
                    Comparator.comparing(Position::partition)
                        .thenComparing(backward ? order.reversed() : order))
                .toList());
  }

  @Test
  void aSearchStopsAtItsBudget() {
    JsonNode page = served.get("/v1/topics/mixed/records?key=absent");

    assertThat(page.get("records")).isEmpty();
    assertThat(page.get("scanned").asInt()).isBetween(1, 400);
    assertThat(page.get("more").asBoolean()).isTrue();
  }

  @Test
  void placesAreFoundByOffsetAndTimeAndPartitionsMergeByTime() {
    var topic = create("times", 2);
    IntStream.range(0, 10)
        .forEach(
            n ->
                topic.send(
                    Outgoing.of("k", "" + n).toPartition(n % 2).at(Instant.ofEpochSecond(n))));
    join(topic.flush());
    String path = "/v1/topics/times/records?limit=3&";

    assertThat(values(path + "from=1970-01-01T00:00:05Z")).isEqualTo("567");
    assertThat(values(path + "from=1970-01-01T00:00:05Z&backward=true")).isEqualTo("432");
    assertThat(values(path + "from=1999-01-01T00:00:00Z")).isEmpty();
    assertThat(values(path + "from=offset:3&partition=1")).isEqualTo("79");
    assertThat(values(path + "from=offset:99&backward=true")).isEqualTo("987");
    String start = served.get(path + "from=offset:2&backward=true").get("start").asText();
    assertThat(values(path + "cursor=" + start)).isEqualTo("456");

    String end = served.get(path + "from=newest").get("next").asText();
    join(served.engine.admin().addPartitions("times", 3, true));
    join(topic.send(Outgoing.of("k", "new").toPartition(2)));
    assertThat(values(path + "cursor=" + end)).isEqualTo("new");
  }

  @Test
  void gapsAndUncommittedRecordsArePassedOver() {
    var spec = TopicSpec.of("gaps", Codec.utf8(), Codec.utf8()).compacted();
    var topic = served.engine.topic(spec);
    topic.send("first", "a");
    IntStream.range(0, 5000).forEach(n -> topic.send("hot", "b"));
    join(topic.flush());
    join(served.engine.admin().compact("gaps"));
    join(
        served
            .engine
            .transact(
                work -> {
                  join(work.send(topic, "aborted", "x"));
                  throw new IllegalStateException("Abort");
                })
            .exceptionally(aborted -> null));
    join(topic.send("last", "c"));
    var committed = all(topic).stream().map(Entry::position).toList();

    assertThat(committed).hasSize(3);
    assertThat(walk("gaps", "limit=2", 2)).isEqualTo(committed);
    assertThat(walk("gaps", "limit=2&backward=true", 2))
        .containsExactly(committed.get(2), committed.get(1), committed.get(0));
  }

  @Test
  void kryoNumbersBinaryAndControlsAreShownSafely() {
    var people = TopicSpec.of("shown", Codec.int64(), Codec.kryo(Person.class));
    join(served.engine.topic(people).send(7L, new Person("Ada\ud800", 36)));
    var raw = served.engine.topic(TopicSpec.of("shown", Codec.bytes(), Codec.bytes()));
    join(raw.send("\033[2J".getBytes(UTF_8), "\"a\u009b\u202e😀z\"".getBytes(UTF_8)));
    join(raw.send(new byte[] {-1}, new byte[] {-1, -2, -3, -4, -5}));
    String path = "/v1/topics/shown/records?";

    assertThat(served.get(path + "key=7&keyEncoding=int64").at("/records/0").toString())
        .contains("\"key\":7,", "\"age\":36", "Ada\ud800");
    assertThat(served.send("GET", path, "").body())
        .contains("\\u009b\\u202e")
        .doesNotContain("\033", "\u009b", "\u202e");
    JsonNode cut = served.get(path + "cutAt=4").get("records");
    assertThat(cut.findValuesAsText("value")).containsExactly("{\"na", "a\u009b\u202e", "//79");
    assertThat(cut.findValues("valueCut")).hasSize(3);
    assertThat(cut.findValuesAsText("valueEncoding")).containsExactly("base64");
  }

  @Test
  void aCursorNeverSkipsDeletedRecordsUnaskedNorFitsAnotherTopic() {
    var topic = create("short", 1);
    join(topic.send("k", "a"));
    String path = "/v1/topics/short/records";
    String resume = path + "?cursor=" + served.get(path).get("start").asText();
    var brief = Map.of("retention.ms", "1", "segment.ms", "1");
    join(served.engine.admin().alterTopic("short", brief, Set.of()));
    await()
        .until(
            () -> served.get("/v1/topics/short").at("/partitions/0/log/startOffset").asInt() == 1);
    join(served.engine.admin().alterTopic("short", Map.of(), brief.keySet()));
    join(topic.send("k", "b"));

    assertThat(served.refusal(resume)).startsWith("410").contains("skipDeleted=true");
    assertThat(values(resume + "&skipDeleted=true")).isEqualTo("b");
    join(served.engine.admin().deleteTopic("short"));
    create("short", 1);
    assertThat(served.refusal(resume)).startsWith("400").contains("created anew");
  }

  @ParameterizedTest
  @CsvSource({
    "none/records, 404 Topic 'none'",
    "none/tail, 404 Topic 'none'",
    "mixed/records?partition=3, 404 Topic 'mixed' has no partition 3",
    "mixed/records?limit=0, 'limit' must be",
    "mixed/records?limit=1001, 'limit' must be",
    "mixed/records?limit=1&limit=2, twice",
    "mixed/records?limt=1, no field 'limt'",
    "mixed/records?from=offset:-1, 'from' does not fit",
    "mixed/records?cutAt=-1, 'cutAt'",
    "mixed/records?cursor=x, cursor",
    "mixed/tail?key=x&keyEncoding=int32, 'key' is not valid int32"
  })
  void aBadQueryIsExplained(String path, String words) {
    assertThat(served.refusal("/v1/topics/" + path)).startsWith("4").contains(words);
  }

  private static List<Position> walk(String topic, String query, int limit) {
    var read = new ArrayList<Position>();
    String cursor = "";
    JsonNode page;
    do {
      page = served.get("/v1/topics/" + topic + "/records?" + query + cursor);
      assertThat(page.get("records").size()).isLessThanOrEqualTo(limit);
      for (JsonNode it : page.get("records")) {
        read.add(new Position(topic, it.get("partition").asInt(), it.get("offset").asLong()));
      }
      String next = "&cursor=" + page.get("next").asText();
      assertThat(next).as("the next cursor").isNotEqualTo(cursor);
      cursor = next;
    } while (page.get("more").asBoolean());
    return read;
  }

  private static String values(String path) {
    return String.join("", served.get(path).get("records").findValuesAsText("value"));
  }

  private static Topic<String, String> create(String name, int partitions) {
    join(served.engine.admin().createTopic(name, partitions, Map.of()));
    return served.engine.topic(TopicSpec.of(name, Codec.utf8(), Codec.utf8()));
  }

  private static List<Entry<String, String>> all(Topic<String, String> topic) {
    var entries = new ArrayList<Entry<String, String>>();
    join(topic.reader().stopAtEnd().forEach(entries::add).done());
    return entries;
  }
}
