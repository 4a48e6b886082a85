package dev.suvanto.sql.capture;

import static dev.suvanto.sql.capture.Source.await;
import static dev.suvanto.sql.capture.Source.contents;
import static dev.suvanto.sql.capture.Source.log;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.sql.Capture;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What cannot be captured is refused with its remedy, and the user's writes go on working. */
@Tag("integration")
class CaptureRefusalTest {
  private static Source db;
  private static Suvanto engine;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    db = new Source();
    engine = Suvanto.open(directory, Source.QUICK);
  }

  @AfterAll
  static void stop() {
    engine.close();
    db.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          keyless  | CREATE TABLE keyless (id int) | ADD PRIMARY KEY
          deferred | CREATE TABLE deferred (id int PRIMARY KEY DEFERRABLE) | NOT DEFERRABLE
          nameless | CREATE TABLE nameless (id int PRIMARY KEY); ALTER TABLE nameless REPLICA IDENTITY NOTHING | REPLICA IDENTITY DEFAULT
          fleeting | CREATE UNLOGGED TABLE fleeting (id int PRIMARY KEY) | SET LOGGED
          derived  | CREATE TABLE derived (id int, k int GENERATED ALWAYS AS (id) STORED PRIMARY KEY) | ordinary columns
          parted   | CREATE TABLE parted (id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE part PARTITION OF parted DEFAULT | each partition
          """)
  void anUnfitTableIsLeftAlone(String table, String definition, String remedy) throws SQLException {
    db.run(definition);
    assertRefused(db.capture(table), remedy);
    assertThat(db.objectsOf(table)).isEmpty();
    db.run(
        "INSERT INTO %1$s VALUES (1); UPDATE %1$s SET id = 2; DELETE FROM %1$s".formatted(table));
  }

  @Test
  void namesAMissingTable() {
    assertRefused(db.capture("nowhere"), "Table nowhere does not exist");
  }

  @Test
  void namesAWrongWalLevel() throws IOException, SQLException {
    try (var plain = new Source("wal_level = replica")) {
      plain.run("CREATE TABLE early (id int PRIMARY KEY)");
      assertRefused(plain.capture("early"), "ALTER SYSTEM SET wal_level = logical");
      assertThat(plain.objectsOf("early")).isEmpty();
    }
  }

  @Test
  void isNeverTakenForASynchronousStandby() throws IOException, SQLException {
    try (var strict =
        new Source(
            "wal_level = logical\nsynchronous_standby_names = '*'\nsynchronous_commit = local")) {
      strict.run("CREATE TABLE awaited (id int PRIMARY KEY)");
      assertRefused(strict.capture("awaited"), "List the standbys by name");
    }
  }

  @Test
  void aRightThatIsMissingForAWhileCostsNoChange() throws SQLException {
    db.run(
        "CREATE ROLE owner LOGIN REPLICATION PASSWORD 'secret'",
        "GRANT CREATE ON DATABASE postgres TO owner",
        "CREATE TABLE barred (id int PRIMARY KEY); ALTER TABLE barred OWNER TO owner");
    var capture = Capture.of(db.database.user("owner").password("secret"), "barred", "barred");
    once(capture);
    db.run("REVOKE SELECT ON barred FROM owner");
    assertRefused(capture, "GRANT SELECT");
    db.run(
        "INSERT INTO barred VALUES (1)", "DELETE FROM barred", "GRANT SELECT ON barred TO owner");
    once(capture);
    assertThat(log(engine, capture)).containsExactly("1={\"id\":1}", "1=null");

    db.run("ALTER TABLE barred REPLICA IDENTITY NOTHING");
    assertRefused(capture, "REPLICA IDENTITY DEFAULT");
    db.run("DELETE FROM barred");
  }

  @Test
  void namesAShortageOfSlots() throws SQLException {
    db.run("CREATE TABLE late (id int PRIMARY KEY)");
    try (var hoarder = db.connect()) {
      Source.run(
          hoarder,
          """
          SELECT pg_create_physical_replication_slot('spare' || g, false, true)
          FROM generate_series(1, 40 - (SELECT count(*) FROM pg_replication_slots WHERE NOT temporary)) g
          """);
      assertRefused(db.capture("late"), "raise max_replication_slots");
      assertThat(db.objectsOf("late")).isEmpty();
    }
    Source.until(() -> db.column("SELECT 1 FROM pg_replication_slots WHERE temporary").isEmpty());
  }

  @Test
  void eachMissingRightHasARemedyThatWorks() throws SQLException {
    db.run(
        "CREATE ROLE reader LOGIN PASSWORD 'secret'",
        "CREATE TABLE guarded (id int PRIMARY KEY); INSERT INTO guarded VALUES (1)",
        "ALTER TABLE guarded ENABLE ROW LEVEL SECURITY");
    var capture = Capture.of(db.database.user("reader").password("secret"), "guarded", "guarded");
    assertRefused(capture, "ALTER ROLE ... REPLICATION");
    db.run("ALTER ROLE reader REPLICATION");
    for (var remedy : new String[] {"GRANT SELECT", "ALTER ROLE reader BYPASS", "CREATE PUBL"}) {
      var message = assertRefused(capture, remedy);
      assertThat(db.objectsOf("guarded")).isEmpty();
      db.run(message.substring(message.indexOf(remedy)).replaceAll("\\.$", ""));
    }
    once(capture);
    assertThat(contents(engine, capture)).containsOnlyKeys("1");
  }

  @Test
  void aTableThatLosesItsKeyLeavesThePublicationAndIsRepairedLater() throws SQLException {
    db.run("CREATE TABLE loose (id int PRIMARY KEY); INSERT INTO loose VALUES (1), (2)");
    var capture = db.capture("loose");
    var connector = engine.run(capture);
    await(connector.caughtUp());
    db.run("ALTER TABLE loose DROP CONSTRAINT loose_pkey");
    assertThatThrownBy(() -> await(connector.done())).hasMessageContaining("no primary key");

    db.run("UPDATE loose SET id = 3 WHERE id = 1", "ALTER TABLE loose ADD PRIMARY KEY (id)");
    once(capture);
    assertThat(contents(engine, capture)).isEqualTo(db.rows("loose"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dropped     | SELECT pg_drop_replication_slot('%s')
          moved       | SELECT pg_replication_slot_advance('%s', pg_current_wal_lsn())
          unpublished | DROP PUBLICATION %s
          """)
  void aGapIsRefusedUntilItIsAccepted(String table, String mishap) throws SQLException {
    db.run(
        "CREATE TABLE %1$s (id int PRIMARY KEY); INSERT INTO %1$s VALUES (1), (2)"
            .formatted(table));
    var capture = db.capture(table);
    once(capture);
    Source.until(() -> db.column("SELECT 1 FROM pg_replication_slots WHERE active").isEmpty());
    db.run(
        "UPDATE %s SET id = 3 WHERE id = 1".formatted(table),
        mishap.replace("%s", db.objectsOf(table).get(0)));
    assertRefused(capture, "To accept the gap");

    await(Capture.remove(engine, db.database, table));
    once(capture);
    assertThat(log(engine, capture))
        .containsExactly("1={\"id\":1}", "2={\"id\":2}", "3={\"id\":3}", "1=null");
  }

  @Test
  void aTopicTakesNoSecondTable() throws SQLException {
    db.run("CREATE TABLE one (id int PRIMARY KEY); CREATE TABLE two (id int PRIMARY KEY)");
    once(db.capture("one"));
    assertRefused(Capture.of(db.database, "two", "one"), "holds table \"public\".\"one\"");
  }

  @Test
  void aRowTooLargeHoldsTheCaptureUntilTheTopicTakesIt() throws SQLException {
    db.run("CREATE TABLE fat (id int PRIMARY KEY, v text)");
    var capture = db.capture("fat");
    once(capture);
    db.run("INSERT INTO fat VALUES (7, repeat('x', 1500000)), (8, '')");
    assertThat(assertRefused(capture, "row with key 7")).contains("max.message.bytes");

    await(engine.admin().alterTopic("fat", Map.of("max.message.bytes", "2000000"), Set.of()));
    once(capture);
    assertThat(contents(engine, capture)).containsOnlyKeys("7", "8");
  }

  private static String assertRefused(Capture capture, String remedy) {
    var refusal =
        assertThatThrownBy(() -> once(capture))
            .cause()
            .isInstanceOf(RefusedException.class)
            .hasMessageContaining(remedy);
    return String.valueOf(refusal.actual().getMessage());
  }

  private static void once(Capture capture) {
    await(engine.run(capture.once()).done());
  }
}
