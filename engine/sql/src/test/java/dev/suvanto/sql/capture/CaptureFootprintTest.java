package dev.suvanto.sql.capture;

import static dev.suvanto.sql.capture.Source.await;
import static dev.suvanto.sql.capture.Source.contents;
import static dev.suvanto.sql.capture.Source.log;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Suvanto;
import dev.suvanto.engine.Engine;
import dev.suvanto.sql.Capture;
import dev.suvanto.sql.ConnectorStatus;
import dev.suvanto.sql.Connectors;
import dev.suvanto.sql.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a capture makes in the database does no harm there, and goes when the capture goes. */
@Tag("integration")
class CaptureFootprintTest {
  private static final String SECRET = "kept-to-itself";

  private static Source db;
  private static Suvanto engine;
  private static Database asOwner;
  private static Database asReader;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException, SQLException {
    db = new Source();
    db.run(
        """
        CREATE ROLE shop LOGIN REPLICATION PASSWORD '%1$s';
        GRANT CREATE ON DATABASE postgres TO shop; GRANT CREATE ON SCHEMA public TO shop;
        CREATE ROLE reader LOGIN REPLICATION PASSWORD '%1$s' IN ROLE pg_read_all_data
        """
            .formatted(SECRET));
    asOwner = db.database.user("shop").password(SECRET);
    asReader = db.database.user("reader").password(SECRET);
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
          unkeyed | DROP CONSTRAINT unkeyed_pkey | ADD PRIMARY KEY (id)
          unnamed | REPLICA IDENTITY NOTHING     | REPLICA IDENTITY DEFAULT
          rekeyed | DROP id                      | ADD id serial PRIMARY KEY
          """)
  void writesGoOnWhenTheKeyGoesWhileTheCaptureIsStopped(String table, String loss, String cure)
      throws SQLException {
    create(table);
    var capture = db.capture(table);
    once(capture);
    db.run(
        "SET ROLE shop",
        "ALTER TABLE %1$s %2$s; UPDATE %1$s SET n = n + 10".formatted(table, loss),
        "DELETE FROM %s WHERE n = 11".formatted(table),
        "ALTER TABLE %s %s".formatted(table, cure));
    once(capture);
    assertThat(contents(engine, capture)).isEqualTo(db.rows(table));

    await(Capture.remove(engine, db.database, table));
    assertThat(db.objectsOf(table)).isEmpty();
  }

  @Test
  void withoutASuperuserTheKeyTakesThePublishingWithIt() throws SQLException {
    create("tied");
    var capture = Capture.of(asOwner, "tied", "tied");
    once(capture);
    db.run("UPDATE tied SET id = 3 WHERE id = 1", "REINDEX TABLE CONCURRENTLY tied");
    once(capture);
    assertThat(log(engine, capture)).hasSize(4);

    assertThatThrownBy(() -> db.run("ALTER TABLE tied DROP CONSTRAINT tied_pkey"))
        .hasMessageContaining("CASCADE");
    db.run(
        "ALTER TABLE tied DROP CONSTRAINT tied_pkey CASCADE; UPDATE tied SET n = 5",
        "ALTER TABLE tied ADD PRIMARY KEY (id)");
    once(capture);
    assertThat(contents(engine, capture)).isEqualTo(db.rows("tied"));
    assertThatThrownBy(() -> db.run("ALTER TABLE tied DROP id")).hasMessageContaining("CASCADE");

    await(Capture.remove(engine, asOwner, "tied"));
    db.run("ALTER TABLE tied DROP CONSTRAINT tied_pkey; UPDATE tied SET n = 6");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          renamed  | ALTER TABLE renamed REPLICA IDENTITY FULL
          withheld | ALTER PUBLICATION @ DROP TABLE withheld
          """)
  void withoutASuperuserAnIdentityThatIsTakenAwayStopsUpdatesUntilTheOwnerActs(
      String table, String remedy) throws SQLException {
    create(table);
    var capture = Capture.of(asOwner, table, table);
    once(capture);
    var update = "UPDATE %s SET n = n + 10".formatted(table);

    db.run("SET ROLE shop", "ALTER TABLE %s REPLICA IDENTITY NOTHING".formatted(table));
    assertThatThrownBy(() -> db.run(update)).hasMessageContaining("cannot update table");
    db.run("SET ROLE shop", remedy.replace("@", db.objectsOf(table).get(0)), update);

    db.run("ALTER TABLE %s REPLICA IDENTITY DEFAULT".formatted(table));
    once(capture);
    assertThat(contents(engine, capture)).isEqualTo(db.rows(table));
    await(Capture.remove(engine, asOwner, table));
  }

  @Test
  void aSuperusersFirstRunLeavesItsGuardToAnOrdinaryRole() throws SQLException {
    create("handed");
    once(db.capture("handed"));
    var capture = Capture.of(asOwner, "handed", "handed");
    db.run("UPDATE handed SET n = 4");
    once(capture);
    assertThat(contents(engine, capture)).isEqualTo(db.rows("handed"));

    db.run("SET ROLE shop", "ALTER TABLE handed REPLICA IDENTITY NOTHING; UPDATE handed SET n = 5");

    db.run("ALTER TABLE handed REPLICA IDENTITY DEFAULT");
    once(db.capture("handed"));
    assertThat(contents(engine, capture)).isEqualTo(db.rows("handed"));
    await(Capture.remove(engine, db.database, "handed"));
  }

  @Test
  void aFullReplicaIdentityNeedsNoTie() throws SQLException {
    create("whole");
    db.run("ALTER TABLE whole REPLICA IDENTITY FULL");
    once(Capture.of(asOwner, "whole", "whole"));
    db.run("ALTER TABLE whole DROP CONSTRAINT whole_pkey; UPDATE whole SET n = 5");
    assertThat(db.column("SELECT n FROM whole")).containsExactly("5", "5");
  }

  @Test
  void aFirstCopyThatIsRefusedLeavesNothing() throws SQLException {
    db.run(
        "CREATE TABLE bulky (id int PRIMARY KEY, v text)",
        "INSERT INTO bulky VALUES (1, repeat('x', 600000)), (2, repeat('€', 500000))");
    assertThatThrownBy(() -> once(db.capture("bulky"))).hasMessageContaining("max.message.bytes");
    assertThat(db.objectsOf("bulky")).isEmpty();
    assertThatThrownBy(() -> once(db.capture("bulky"))).hasMessageContaining("row with key 2");
  }

  @Test
  void aRemovalThatFailsKeepsTheCaptureListedAndNoPassword() throws SQLException {
    create("kept");
    once(Capture.of(asOwner, "kept", "kept"));
    var mistyped = asOwner.password(SECRET + "?");
    assertThatThrownBy(() -> once(Capture.of(mistyped, "kept", "kept")))
        .hasMessageContaining("refuses the login")
        .satisfies(failure -> assertThat(failure.getMessage()).doesNotContain(SECRET));
    assertThatThrownBy(() -> await(Capture.remove(engine, mistyped, "kept")))
        .hasMessageContaining("refuses the login");

    assertThat(listed()).contains("capture-kept");
    var catalog = ((Engine) engine).context().node().catalog().state();
    assertThat(catalog.documents().under("sql.").toString()).doesNotContain(SECRET);
  }

  @Test
  void removalSaysHowToDropAnotherRolesPublication() throws SQLException {
    create("lent");
    var capture = Capture.of(asReader, "lent", "lent");
    var refusal = assertThatThrownBy(() -> once(capture)).cause().actual().getMessage();
    db.run("SET ROLE shop", String.valueOf(refusal).split("run: ", 2)[1]);
    once(capture);
    var name = db.objectsOf("lent").get(0);

    assertThatThrownBy(() -> await(Capture.remove(engine, asReader, "lent")))
        .hasMessageContaining("DROP PUBLICATION IF EXISTS " + name);
    assertThat(db.objectsOf("lent")).hasSize(1);
    db.run("DROP PUBLICATION " + name);
    await(Capture.remove(engine, asReader, "lent"));
    assertThat(listed()).doesNotContain("capture-lent");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          narrowed | SET (publish = 'insert')
          filtered | SET TABLE filtered WHERE (id > 100)
          slimmed  | SET TABLE slimmed (id)
          widened  | ADD TABLE widened_too
          """)
  void aPublicationThatWasEditedLosesAndAddsNoRow(String table, String edit) throws SQLException {
    create(table);
    create(table + "_too");
    var capture = db.capture(table);
    once(capture);
    db.run(
        "ALTER PUBLICATION %s %s".formatted(db.objectsOf(table).get(0), edit),
        "INSERT INTO %s_too VALUES (9, 9)".formatted(table));
    for (int round = 0; round < 2; round++) {
      db.run("UPDATE %s SET n = n + 10".formatted(table));
      once(capture);
      assertThat(contents(engine, capture)).isEqualTo(db.rows(table));
    }
    assertThat(log(engine, capture)).noneMatch(record -> record.startsWith("9="));
  }

  private static List<String> listed() {
    return await(Connectors.of(engine).list()).stream().map(ConnectorStatus::name).toList();
  }

  private static void create(String table) throws SQLException {
    db.run(
        "SET ROLE shop",
        "CREATE TABLE %1$s (id int PRIMARY KEY, n int); INSERT INTO %1$s VALUES (1, 1), (2, 2)"
            .formatted(table));
  }

  private static void once(Capture capture) {
    await(engine.run(capture.once()).done());
  }
}
