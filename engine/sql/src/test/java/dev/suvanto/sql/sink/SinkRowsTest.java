package dev.suvanto.sql.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.OnError;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.sql.ConnectorStatus;
import dev.suvanto.sql.SqlSink;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What records become. */
class SinkRowsTest extends SinkFixture {
  @SuppressWarnings("ArrayRecordComponent") // Bytes are what is being tested.
  record Order(String customer, long cents, Instant createdAt, List<String> tags, byte[] scan) {}

  record Line(String order, int number) {}

  @Test
  void aUuidKeyIsWrittenThenDeleted() {
    var spec = TopicSpec.of("things", Codec.uuid(), Codec.utf8());
    var things = kit.engine().topic(spec);
    var id = new UUID(1, 2);
    var typed = SqlSink.of(spec, database()).upsertBy("id").createTable();
    kit.await(things.send(id, "{\"a\":1}"));
    runOnce(typed);
    assertThat(sql("SELECT id, pg_typeof(id), a FROM things")).containsExactly(id + "|uuid|1");

    kit.await(things.send(id, null));
    runOnce(SqlSink.of("things", database()).upsertBy("id"));
    assertThat(sql("SELECT * FROM things")).isEmpty();
  }

  @Test
  void onlyAKeysLatestValueIsWrittenAlsoOnReplay() {
    sql("CREATE TABLE t (id int PRIMARY KEY, v text, writes serial)");
    send("1", "{'v':'a'}");
    send("1", null);
    send("1", "{'v':'b'}");
    runOnce(sink().upsertBy("id"));
    assertThat(sql("SELECT * FROM t")).containsExactly("1|b|1");

    sql("DELETE FROM suvanto_offsets");
    runOnce(sink().upsertBy("id"));
    assertThat(sql("SELECT * FROM t")).containsExactly("1|b|1");
  }

  @Test
  void aDottedTopicMakesOneTableWithTimesInUtc() {
    var zone = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
    try {
      var spec = TopicSpec.of("shop.eu.orders", Codec.utf8(), Codec.utf8());
      kit.await(kit.engine().topic(spec).send("k", "{\"createdAt\":\"2024-01-01T10:00+02:00\"}"));
      runOnce(SqlSink.of(spec, database()).createTable());
      runOnce(SqlSink.of(spec, database()).createTable());
    } finally {
      TimeZone.setDefault(zone);
    }
    assertThat(sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1"))
        .containsExactly("shop.eu.orders", "suvanto_offsets");
    assertThat(sql("SELECT \"createdAt\" FROM \"shop.eu.orders\""))
        .containsExactly("2024-01-01 08:00:00+00");
  }

  /** Appending copies, and upserting binds arrays. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void valuesAndTextCellsTakeTheColumnsTypes(boolean upsert) {
    sql(
        """
        CREATE TYPE mood AS ENUM ('calm');
        CREATE TABLE t (id int PRIMARY KEY, n numeric, b boolean, at timestamptz, wall timestamp,
          u uuid, j jsonb, a int[], s text[], raw bytea, m mood, c char(3), txt text)""");
    send(
        "1",
        """
        {'id':1.0,'n':12345678901234567890.10,'b':true,'at':1704096000000,
         'wall':'2024-01-01T10:00+02:00[Europe/Helsinki]','u':'00000000-0000-0001-0000-000000000002',
         'j':{'x':[1]},'a':[[1,2],[3,null]],'s':['a,\\'b','NULL'],'raw':'AQI=','m':'calm','c':'abc',
         'txt':'\\\\N\\t\\n\\\\.ä😀'}""");
    send(
        "2",
        """
        {'id':'2','n':'1.5','b':'no','at':'2024-01-01 08:00','wall':'1704096000000','u':'',
         'j':'{\\'x\\':1}','a':'[1,2]','s':'{x}','raw':'\\\\x0a','m':'NA','txt':''}""");
    send("3", "{'id':3,'j':'{}'}");
    runOnce((upsert ? sink().upsertBy("id") : sink()).nullText("NA"));
    assertThat(sql("SELECT * FROM t ORDER BY id"))
        .containsExactly(
            "1|12345678901234567890.10|t|2024-01-01 08:00:00+00|2024-01-01 08:00:00|00000000-0000-0001-0000-000000000002|{\"x\": [1]}|{{1,2},{3,NULL}}|{\"a,\\\"b\",\"NULL\"}|\\x0102|calm|abc|\\N\t\n\\.ä😀",
            "2|1.5|f|2024-01-01 08:00:00+00|2024-01-01 08:00:00|null|{\"x\": 1}|{1,2}|{x}|\\x0a|null|null|",
            "3|null|null|null|null|null|\"{}\"|null|null|null|null|null|null");
  }

  @Test
  void kryoRecordsAndCompositeKeysBecomeRows() {
    sql(
        """
        CREATE TABLE lines ("order" text, number int, customer text, cents bigint,
          created_at timestamptz, tags text[], scan bytea, PRIMARY KEY ("order", number))""");
    var spec = TopicSpec.of("lines", Codec.key(Line.class), Codec.kryo(Order.class));
    var lines = kit.engine().topic(spec);
    var order = new Order("ada", 5, Instant.EPOCH, List.of("x"), new byte[] {7});
    var sink = SqlSink.of(spec, database()).upsertBy("order", "number");
    lines.send(new Line("o", 1), order);
    kit.await(lines.send(new Line("o", 2), order));
    runOnce(sink);
    kit.await(lines.send(new Line("o", 1), null));
    runOnce(sink);
    assertThat(sql("SELECT * FROM lines"))
        .containsExactly("o|2|ada|5|1970-01-01 00:00:00+00|{x}|\\x07");
  }

  @Test
  void aBareValueGoesToTheColumnValue() {
    var spec = TopicSpec.of("counts", Codec.int64(), Codec.int64());
    kit.await(kit.engine().topic(spec).send(7L, 3L));
    runOnce(SqlSink.of(spec, database()).upsertBy("id").createTable());
    assertThat(sql("SELECT id + value FROM counts")).containsExactly("10");
  }

  @Test
  void anUpsertReplacesTheWholeRowButForKeptColumns() {
    sql(
        """
        CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, a int, b int DEFAULT 9,
          twice int GENERATED ALWAYS AS (2 * b) STORED, note text)""");
    send("1", "{'a':1,'b':1,'twice':0,'note':'first'}");
    runOnce(sink().upsertBy("id").keep("note"));
    send("1", "{}");
    send("2", "{'b':null}");
    runOnce(sink().upsertBy("id").keep("note"));
    assertThat(sql("SELECT * FROM t ORDER BY id"))
        .containsExactly("1|null|9|18|first", "2|null|null|null|null");
  }

  @Test
  void aKeptColumnDoesNotDependOnWhereBatchesEnd() {
    sql("CREATE TABLE t (id int PRIMARY KEY, v int, note text DEFAULT 'none')");
    sql("INSERT INTO t VALUES (2, 0, 'old'), (4, 0, 'old')");
    send("1", "{'v':1,'note':'first'}");
    send("1", "{'v':2,'note':'second'}");
    send("2", null);
    send("2", "{'v':1,'note':'new'}");
    send("2", "{'v':2,'note':'newer'}");
    send("3", "{'v':1}");
    send("3", "{'v':2,'note':'late'}");
    send("4", "{'v':1,'note':'new'}");
    runOnce(sink().upsertBy("id").keep("note"));
    assertThat(sql("SELECT * FROM t ORDER BY id"))
        .containsExactly("1|2|first", "2|2|new", "3|2|none", "4|1|old");
  }

  @ParameterizedTest
  @CsvSource({
    "int, 7, 007",
    "numeric, 1.5, 1.50",
    "char(3), a, 'a '",
    "uuid, 0000000a-0000-0000-0000-000000000000, 0000000A-0000-0000-0000-000000000000"
  })
  void twoSpellingsOfAKeyKeepTheirOrder(String type, String one, String other) {
    sql("CREATE TABLE t (id %s PRIMARY KEY, v int, d int DEFAULT 0)".formatted(type));
    send(one, "{'v':1}");
    send(other, null);
    runOnce(sink().upsertBy("id"));
    assertThat(sql("SELECT v FROM t")).isEmpty();

    send(one, "{'v':1}");
    send(other, "{'v':2,'d':1}");
    send(one, "{'v':3}");
    runOnce(sink().upsertBy("id"));
    assertThat(sql("SELECT v FROM t")).containsExactly("3");
  }

  @Test
  void aKeyOfBytesThatLooksLikeTextStaysItsBytes() {
    sql("CREATE TABLE b (id bytea PRIMARY KEY); CREATE TABLE u (id uuid PRIMARY KEY)");
    var spec = TopicSpec.of("raw", Codec.bytes(), Codec.utf8());
    kit.await(kit.engine().topic(spec).send("AAAAAAAAAAAAAAAA".getBytes(UTF_8), "{}"));
    var sink = SqlSink.of(spec, database()).upsertBy("id").onError(OnError.fail().retries(0));
    runOnce(sink.table("b"));
    runOnce(sink.table("u"));
    assertThat(sql("SELECT b.id, u.id FROM b, u"))
        .containsExactly("\\x" + "41".repeat(16) + "|41414141-4141-4141-4141-414141414141");

    kit.await(kit.engine().topic(spec).send(new byte[] {-1}, "{}"));
    var asText = SqlSink.of("raw", database()).table("b").upsertBy("id");
    assertThatThrownBy(() -> runOnce(asText)).hasMessageContaining("key-format bytes");
  }

  /** PostgreSQL would drop these zones, and read these seconds as a day of the year 170409. */
  @Test
  void aTimeThatTheDatabaseWouldMisreadIsRefused() {
    sql("CREATE TABLE t (at timestamptz, wall timestamp, day date)");
    send("k", "{'wall':'2024-01-01 10:00:00 EST'}");
    send("k", "{'wall':'20240101T100000+0200'}");
    send("k", "{'wall':'Mon, 01 Jan 2024 10:00:00 +0200'}");
    send("k", "{'at':'1704090101'}");
    send("k", "{'at':1704096000000000}");
    send("k", "{'day':1704090101}");
    send("k", "{'at':'20240101','wall':'2024-01-01 08:00:00 UTC','day':20240101}");
    send("k", "{'at':'-infinity','wall':'0044-03-15 12:00:00 BC','day':'2024-01-01'}");
    runOnce(sink().onError(OnError.skip().retries(0)));
    assertThat(sql("SELECT r::text FROM t r"))
        .containsExactly(
            "(\"2024-01-01 00:00:00+00\",\"2024-01-01 08:00:00\",2024-01-01)",
            "(-infinity,\"0044-03-15 12:00:00 BC\",2024-01-01)");
  }

  @Test
  void recordsThatAreSoundOnlyTogetherFail() {
    sql("CREATE TABLE t (n int, j jsonb)");
    var halves =
        List.of(
            "{'j':",
            "{'n':7}}",
            "{'j':'",
            "{'}",
            "{'j':[",
            "{}]}",
            "{'n':8}{'n':9}",
            "",
            " ",
            "{'j':{'a':",
            "{},'b':[]},'j':[1]}");
    send("k", " {'n':0,'j':[0]}\n");
    halves.forEach(half -> send("k", half));
    String large = "x".repeat(20_000);
    send("k", "{'j':['" + large + "'],'n':1}");
    send("k", "\t{'n':2,'j':{'ä':[2]}}");
    runOnce(sink().onError(OnError.skip().retries(0)));
    assertThat(sql("SELECT * FROM t"))
        .containsExactly("0|[0]", "1|[\"" + large + "\"]", "2|{\"ä\": [2]}");
  }

  @Test
  void aFieldWithASystemColumnsNameFailsAlone() {
    send("k", "{'n':0}");
    send("k", "{'n':5,'xmin':1}");
    send("k", "{'n':1}");
    runOnce(sink().createTable().addColumns().onError(OnError.skip().retries(0)));
    assertNumbersOnceEach(2);
  }

  @Test
  void aLargeBatchOfKnownKeysIsUpserted() {
    sql("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (900, -1)");
    sendNumbers(0, 1000);
    runOnce(sink().upsertBy("id"));
    assertNumbersOnceEach(1000);
    assertThat(sql("SELECT n FROM t WHERE id = 900")).containsExactly("900");
  }

  @Test
  void columnsAreAddedUnderAnyName() {
    var sink = sink().table("a\"; DROP ?").upsertBy("k?").createTable().addColumns();
    send("gone", null);
    runOnce(sink);
    send("x", "{'a':1,'later':null}");
    runOnce(sink);
    send("y", "{'later':1.5,'\\'); -- ?':'%s'}");
    runOnce(sink);
    assertThat(sql("SELECT to_jsonb(r) FROM \"a\"\"; DROP ?\" r ORDER BY \"k?\""))
        .containsExactly(
            "{\"a\": 1, \"k?\": \"x\", \"later\": null, \"\\\"); -- ?\": null}",
            "{\"a\": null, \"k?\": \"y\", \"later\": 1.5, \"\\\"); -- ?\": \"%s\"}");
  }

  @Test
  void refusedRowsFailAloneAndOnlyOnce() {
    sql(
        """
        CREATE DOMAIN short AS varchar(2);
        CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n >= 0), s short, at timestamptz)""");
    var bad =
        List.of(
            "{'n':-1}",
            "{'n':1.5}",
            "{'s':'long'}",
            "{'s':'\\u0000'}",
            "{'s':'\\ud800'}",
            "{'at':1704096000}",
            "{'other':1}",
            "{'id':5}",
            "{'n':1,'N':2}",
            "{'n':1} 2",
            "{'n':",
            "text");
    for (int i = 0; i < bad.size(); i++) {
      sendNumbers(20 * i, 20 * i + 20);
      send(Integer.toString(1000 + i), bad.get(i));
    }
    var sink = sink().upsertBy("id").onError(OnError.deadLetter("dead").retries(1));
    runOnce(sink);
    runOnce(sink);

    assertNumbersOnceEach(20 * bad.size());
    var letters = new ArrayList<String>();
    var dead = kit.engine().topic(TopicSpec.of("dead", Codec.utf8(), Codec.utf8()));
    kit.await(
        dead.reader()
            .stopAtEnd()
            .forEach(entry -> letters.add(entry.value().replace('"', '\'')))
            .done());
    assertThat(letters).isEqualTo(bad);
  }

  @Test
  void aRefusedRowBlocksItsPartitionUntilTheTableIsMended() {
    sql("CREATE TABLE t (n int)");
    sendNumbers(0, 3);
    send("k", "{'n':3,'more':1}");
    sendNumbers(4, 6);
    var connector = kit.engine().run(sink().onError(OnError.stopPartition()));
    kit.advance(Duration.ofSeconds(8));
    var status = kit.await(connector.status());
    assertThat(status.state()).isEqualTo(ConnectorStatus.State.BLOCKED);
    assertThat(status.lag()).hasValue(3);
    assertThat(status.problem().orElseThrow())
        .contains("offset 3", "no column for the field 'more'");
    assertNumbersOnceEach(3);

    sql("ALTER TABLE t ADD more int");
    connector.resume();
    kit.await(connector.caughtUp());
    assertNumbersOnceEach(6);
  }

  @Test
  void aTableThatCannotServeIsRefusedWithTheRemedy() {
    sendNumbers(0, 1);
    assertThatThrownBy(() -> runOnce(sink())).hasMessageContaining("--create-table");
    sql("CREATE TABLE t (id int, n int)");
    assertThatThrownBy(() -> runOnce(sink().upsertBy("key")))
        .hasMessageContaining("no column 'key'");
    assertThatThrownBy(() -> runOnce(sink().upsertBy("id")))
        .hasMessageContaining("no unique index");
    assertThatThrownBy(() -> runOnce(SqlSink.of(EVENTS, database().password("secret"))))
        .hasMessageContaining("refuses the login")
        .hasMessageNotContaining("secret");
    runOnce(sink().table("PUBLIC.T"));
    assertNumbersOnceEach(1);
  }
}
