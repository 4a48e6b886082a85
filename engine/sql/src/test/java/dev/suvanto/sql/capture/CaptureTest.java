package dev.suvanto.sql.capture;

import static dev.suvanto.sql.capture.Source.TOASTED;
import static dev.suvanto.sql.capture.Source.await;
import static dev.suvanto.sql.capture.Source.contents;
import static dev.suvanto.sql.capture.Source.log;
import static dev.suvanto.sql.capture.Source.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.sql.Capture;
import dev.suvanto.sql.ConnectorStatus;
import dev.suvanto.sql.Connectors;
import dev.suvanto.sql.SqlSink;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each kind of change to a table becomes in its topic. */
@Tag("integration")
class CaptureTest {
  private static Source db;
  private static Suvanto engine;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    db = new Source();
    var small = "suvanto { producer.buffer-size = 4MiB, sql.capture.recent-rows = 256KiB }";
    engine = Suvanto.open(directory, ConfigFactory.parseString(small).withFallback(Source.QUICK));
  }

  @AfterAll
  static void stop() {
    engine.close();
    db.close();
  }

  @Test
  void copiesTheTableAndThenGivesEachChangeOnce() throws SQLException {
    db.run("CREATE TABLE plain (id int PRIMARY KEY, v text); INSERT INTO plain VALUES (1, 'a')");
    var capture = db.capture("plain");
    var connector = engine.run(capture);
    await(connector.caughtUp());
    db.run(
        "INSERT INTO plain VALUES (2, NULL)",
        "BEGIN; INSERT INTO plain VALUES (9, 'undone'); ROLLBACK",
        "UPDATE plain SET v = 'b' WHERE id = 1; UPDATE plain SET id = 3 WHERE id = 1",
        "DELETE FROM plain WHERE id = 2");
    await(connector.caughtUp());

    assertThat(log(engine, capture))
        .containsExactly(
            "1={\"id\":1,\"v\":\"a\"}",
            "2={\"id\":2,\"v\":null}",
            "1={\"id\":1,\"v\":\"b\"}",
            "1=null",
            "3={\"id\":3,\"v\":\"b\"}",
            "2=null");
    var status = await(connector.status());
    assertThat(status.state()).isEqualTo(ConnectorStatus.State.RUNNING);
    assertThat(status.records()).isEqualTo(6);
    until(() -> await(connector.status()).lag().equals(OptionalLong.of(0)));
    await(connector.stop());
  }

  @Test
  void capturesATransactionThatCommitsAfterALaterOne() throws SQLException {
    db.run("CREATE TABLE overtaken (id int PRIMARY KEY)");
    var capture = db.capture("overtaken");
    once(capture);
    try (var first = db.connect()) {
      Source.run(first, "BEGIN; INSERT INTO overtaken VALUES (1)");
      db.run("INSERT INTO overtaken VALUES (2)");
      once(capture);
      assertThat(contents(engine, capture)).containsOnlyKeys("2");
      Source.run(first, "COMMIT");
    }
    once(capture);
    assertThat(log(engine, capture)).containsExactly("2={\"id\":2}", "1={\"id\":1}");
  }

  @Test
  void spellsEachTypeAlikeInACopyAndInAChange() throws SQLException {
    var insert =
        """
        INSERT INTO "Odd ""Name" VALUES (%d, E'a"\\tb\\\\N\\n€', true, 12345678901234567890.50, 'NaN',
          0.1, '2024-01-01T10:00:00.5+02:00', '2024-01-01 10:00', 'infinity', '2024-02-29',
          '1 day 2 hours', '\\x00ff', '{"a": [1, null]}', '{{1,NULL},{3,4}}',
          ARRAY['x,y', 'NULL', NULL, 'q"\\', ''], '[0:1]={5,6}', 7, 'glad', NULL)
        """;
    db.run(
        """
        CREATE DOMAIN small AS int; CREATE TYPE mood AS ENUM ('glad');
        CREATE TABLE "Odd ""Name" (id int, "t""x" text, b bool, n numeric, nan float8, f float4,
          tz timestamptz, ts timestamp, never timestamptz, d date, i interval, y bytea, j jsonb,
          ints int[], texts text[], shifted int[], s small, m mood, nothing text,
          twice int GENERATED ALWAYS AS (id * 2) STORED, PRIMARY KEY ("t""x", id) INCLUDE (b))
        """,
        insert.formatted(1));
    var capture = Capture.of(db.database, "public.Odd \"Name", "types");
    once(capture);
    db.run(insert.formatted(2), "DELETE FROM \"Odd \"\"Name\" WHERE id = 1");
    once(capture);

    var key = "{\"t\\\"x\":\"a\\\"\\tb\\\\N\\n€\",\"id\":#}";
    var row =
        key
            + """
            ={"id":#,"t\\"x":"a\\"\\tb\\\\N\\n€","b":true,"n":12345678901234567890.50,"nan":"NaN",\
            "f":0.1,"tz":"2024-01-01T08:00:00.5Z","ts":"2024-01-01T10:00:00","never":"infinity",\
            "d":"2024-02-29","i":"P1DT2H","y":"AP8=","j":{"a": [1, null]},"ints":[[1,null],[3,4]],\
            "texts":["x,y","NULL",null,"q\\"\\\\",""],"shifted":"[0:1]={5,6}","s":7,"m":"glad",\
            "nothing":null}""";
    assertThat(log(engine, capture))
        .containsExactly(
            row.replace('#', '1'), row.replace('#', '2'), key.replace('#', '1') + "=null");

    db.run("CREATE TABLE twin (LIKE \"Odd \"\"Name\" INCLUDING ALL)");
    var sink = SqlSink.of("types", db.database).table("twin").upsertBy("t\"x", "id");
    await(engine.run(sink.once()).done());
    assertThat(db.column("SELECT t::text FROM twin t"))
        .isEqualTo(db.column("SELECT t::text FROM \"Odd \"\"Name\" t"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"default", "full"})
  void neverErasesAToastValue(String identity) throws SQLException {
    var table = "toast_" + identity;
    db.run(
        "CREATE TABLE %s (id int PRIMARY KEY, n int, big text)".formatted(table),
        "ALTER TABLE %s REPLICA IDENTITY %s".formatted(table, identity),
        "INSERT INTO %s VALUES (1, 0, %s)".formatted(table, TOASTED));
    var capture = db.capture(table).partitions(3);
    once(capture);
    db.run(
        "UPDATE %s SET n = 1".formatted(table),
        "UPDATE %s SET id = 2".formatted(table),
        "INSERT INTO %1$s VALUES (3, 0, %2$s); UPDATE %1$s SET n = 2; UPDATE %1$s SET n = 3"
            .formatted(table, TOASTED));
    once(capture);

    assertThat(contents(engine, capture)).isEqualTo(db.rows(table));
    assertThat(log(engine, capture))
        .filteredOn(record -> !record.equals("1=null"))
        .hasSize(8)
        .allMatch(record -> record.length() > 6400);
  }

  @Test
  void keepsToastValuesThroughATransactionTooLargeToRemember() throws SQLException {
    db.run("CREATE TABLE wide (id int PRIMARY KEY, n int, big text)");
    var capture = db.capture("wide");
    once(capture);
    db.run(
        "INSERT INTO wide SELECT g, 0, g || %s FROM generate_series(1, 100) g;".formatted(TOASTED)
            + "UPDATE wide SET n = 1; UPDATE wide SET n = 2");
    once(capture);
    assertThat(contents(engine, capture)).isEqualTo(db.rows("wide"));
    assertThat(log(engine, capture)).hasSize(300).allMatch(record -> record.length() > 6400);
  }

  @Test
  void aReplicaIdentityIndexServesAsTheKeyEvenWhenToasted() throws SQLException {
    db.run(
        """
        CREATE TABLE indexed (id text NOT NULL, n int); ALTER TABLE indexed ALTER id SET STORAGE EXTERNAL;
        CREATE UNIQUE INDEX by_id ON indexed (id); ALTER TABLE indexed REPLICA IDENTITY USING INDEX by_id
        """);
    var capture = db.capture("indexed");
    once(capture);
    db.run("INSERT INTO indexed VALUES (repeat('k', 2500), 0)", "UPDATE indexed SET n = 1");
    once(capture);
    assertThat(contents(engine, capture)).isEqualTo(db.rows("indexed"));
    assertThat(log(engine, capture)).hasSize(2);
  }

  @Test
  void deletesEveryKeyAtATruncate() throws SQLException {
    db.run("CREATE TABLE cut (id int PRIMARY KEY); INSERT INTO cut VALUES (1), (2), (3)");
    var capture = db.capture("cut").partitions(2);
    once(capture);
    db.run(
        "DELETE FROM cut WHERE id = 1; INSERT INTO cut VALUES (4); TRUNCATE cut;"
            + "INSERT INTO cut VALUES (2)");
    once(capture);
    assertThat(contents(engine, capture)).isEqualTo(Map.of("2", "{\"id\":2}"));
    assertThat(log(engine, capture))
        .filteredOn(record -> record.endsWith("=null"))
        .containsExactlyInAnyOrder("1=null", "2=null", "3=null", "4=null");
  }

  @Test
  void truncatesTwiceInOneLargeTransaction() throws SQLException {
    db.run("CREATE TABLE staged (id int PRIMARY KEY); INSERT INTO staged VALUES (0)");
    var capture = db.capture("staged");
    once(capture);
    db.run("TRUNCATE staged; INSERT INTO staged SELECT generate_series(1, 5000); TRUNCATE staged");
    once(capture);
    var entries = Source.entries(engine, capture);
    assertThat(contents(engine, capture)).isEmpty();
    assertThat(entries.size()).isEqualTo(10_002);
    assertThat(entries.get(10_001).offset() - entries.get(1).offset()).isEqualTo(10_000);
  }

  @Test
  void takesATransactionLargerThanEveryBufferAsOne() throws SQLException {
    db.run("CREATE TABLE huge (id int PRIMARY KEY, v text)");
    var capture = db.capture("huge");
    once(capture);
    db.run("INSERT INTO huge SELECT g, repeat('x', 400) FROM generate_series(1, 50000) g");
    once(capture);
    var entries = Source.entries(engine, capture);
    assertThat(entries.size()).isEqualTo(50_000);
    // A commit in between would have taken an offset for its marker.
    assertThat(entries.get(49_999).offset()).isEqualTo(49_999);
  }

  @Test
  void followsColumnsAsTheyComeAndGo() throws SQLException {
    db.run("CREATE TABLE grown (id int PRIMARY KEY); INSERT INTO grown VALUES (1)");
    var capture = db.capture("grown");
    var connector = engine.run(capture);
    await(connector.caughtUp());
    db.run("ALTER TABLE grown ADD a int", "INSERT INTO grown VALUES (2, 5)");
    await(connector.caughtUp());
    assertThat(log(engine, capture)).containsExactly("1={\"id\":1}", "2={\"id\":2,\"a\":5}");

    for (var change :
        new String[] {
          "ALTER TABLE grown ADD b text DEFAULT 'old'; INSERT INTO grown VALUES (3, 6, 'new')",
          "ALTER TABLE grown ADD c text DEFAULT md5(random()::text)",
          "ALTER TABLE grown ALTER id TYPE int USING id + 100",
          "ALTER TABLE grown RENAME b TO renamed",
          "ALTER TABLE grown DROP a, ALTER id TYPE int8 USING id + 10"
        }) {
      db.run(change);
      await(connector.caughtUp());
      assertThat(contents(engine, capture)).as(change).isEqualTo(db.rows("grown"));
    }
    assertThat(log(engine, capture)).doesNotHaveDuplicates();
    await(connector.stop());
  }

  @Test
  void repairsARowWhoseToastValueItNeverSaw() throws SQLException {
    db.run(
        "CREATE TABLE unseen (id int PRIMARY KEY, n int, big text)",
        "INSERT INTO unseen VALUES (1, 0, %s)".formatted(TOASTED));
    var capture = db.capture("unseen");
    once(capture);
    db.run("ALTER TABLE unseen RENAME big TO large", "UPDATE unseen SET n = 1");
    once(capture);
    assertThat(contents(engine, capture)).isEqualTo(db.rows("unseen"));
    assertThat(log(engine, capture)).hasSize(2).allMatch(record -> record.length() > 6400);
  }

  @Test
  void neverGivesAColumnTheToastValueOfAnother() throws SQLException {
    db.run(
        "CREATE TABLE swapped (id int PRIMARY KEY, n int, a text, b text)",
        "INSERT INTO swapped VALUES (1, 0, 'a' || %1$s, 'b' || %1$s)".formatted(TOASTED));
    var capture = db.capture("swapped");
    once(capture);
    db.run(
        "ALTER TABLE swapped RENAME a TO c",
        "ALTER TABLE swapped RENAME b TO a",
        "ALTER TABLE swapped RENAME c TO b",
        "UPDATE swapped SET n = 1");
    once(capture);
    assertThat(log(engine, capture)).hasSize(2).endsWith("1=" + db.rows("swapped").get("1"));
  }

  @Test
  void takesNoChangeOfTheTableThatHadTheName() throws SQLException {
    db.run("CREATE TABLE named (id int PRIMARY KEY); INSERT INTO named VALUES (1)");
    var capture = db.capture("named");
    once(capture);
    db.run(
        "ALTER TABLE named RENAME TO retired; CREATE TABLE named (id int PRIMARY KEY)",
        "INSERT INTO named VALUES (1), (2); INSERT INTO retired VALUES (3)",
        "TRUNCATE retired");
    once(capture);
    assertThat(log(engine, capture)).containsExactly("1={\"id\":1}", "2={\"id\":2}");
  }

  @Test
  void findsARowsLastRecordAfterPartitionsWereAdded() throws SQLException {
    db.run(
        "CREATE TABLE spread (id int PRIMARY KEY, n int, big text)",
        "INSERT INTO spread SELECT g, 0, %s FROM generate_series(1, 20) g".formatted(TOASTED));
    once(db.capture("spread").partitions(2));
    await(engine.admin().addPartitions("spread", 5, true));
    var capture = db.capture("spread").partitions(5);
    db.run(
        "UPDATE spread SET big = %s WHERE id > 5".formatted(TOASTED),
        "DELETE FROM spread WHERE id > 15",
        "UPDATE spread SET n = 1");
    once(capture);
    db.run("UPDATE spread SET n = 2");
    once(capture);
    assertThat(contents(engine, capture)).isEqualTo(db.rows("spread"));
    db.run("TRUNCATE spread");
    once(capture);
    assertThat(log(engine, capture)).filteredOn(record -> record.endsWith("=null")).hasSize(20);
  }

  @Test
  void aQuietTableHoldsNoWalBack() throws SQLException {
    db.run("CREATE TABLE quiet (id int PRIMARY KEY); CREATE TABLE busy (n int)");
    var connector = engine.run(db.capture("quiet"));
    await(connector.caughtUp());
    db.run("INSERT INTO busy SELECT generate_series(1, 10000)");
    var passed =
        "SELECT slot_name FROM pg_replication_slots WHERE slot_name ~ '_quiet_' AND restart_lsn >= '%s'"
            .formatted(db.column("SELECT pg_current_wal_lsn()").get(0));
    until(
        () -> {
          db.run("INSERT INTO busy VALUES (0)", "CHECKPOINT");
          return !db.column(passed).isEmpty();
        });
    await(connector.stop());
  }

  @Test
  void removalDropsTheSlotAndThePublication() throws SQLException {
    db.run("CREATE TABLE gone (id int PRIMARY KEY); INSERT INTO gone VALUES (1)");
    var settings =
        Map.of("kind", "capture", "url", db.server.url(), "table", "gone", "topic", "gone");
    var connector = Connectors.of(engine).start(ConfigFactory.parseMap(settings));
    await(connector.caughtUp());
    assertThatThrownBy(() -> await(Capture.remove(engine, db.database, "gone")))
        .hasMessageContaining("Stop it first");
    assertThat(db.objectsOf("gone")).hasSize(4);

    await(connector.stop());
    assertThat(await(Capture.remove(engine, db.database, "gone"))).isTrue();
    assertThat(db.objectsOf("gone")).isEmpty();
    assertThat(await(Connectors.of(engine).list())).noneMatch(each -> each.topic().equals("gone"));
    assertThat(contents(engine, db.capture("gone"))).containsOnlyKeys("1");
    assertThat(await(Capture.remove(engine, db.database, "gone"))).isFalse();
  }

  @Test
  void aTopicThatWasDeletedIsFilledAgain() throws SQLException {
    db.run("CREATE TABLE again (id int PRIMARY KEY); INSERT INTO again VALUES (1)");
    var capture = db.capture("again");
    var connector = engine.run(capture);
    await(connector.caughtUp());
    await(engine.admin().deleteTopic("again"));
    assertThatThrownBy(() -> await(connector.done())).hasMessageContaining("was deleted");
    once(capture);
    assertThat(log(engine, capture)).containsExactly("1={\"id\":1}");
  }

  private static void once(Capture capture) {
    await(engine.run(capture.once()).done());
  }
}
