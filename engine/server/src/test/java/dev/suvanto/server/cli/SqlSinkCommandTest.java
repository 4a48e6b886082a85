package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.testkit.postgres.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("integration")
class SqlSinkCommandTest {
  private static final String CSV = "id,paid,at\n1,true,2024-01-01T10:00+02:00\n2,,\n1,no,\n";

  private static Postgres postgres;

  @TempDir Path folder;

  @BeforeAll
  static void startDatabase() throws IOException {
    postgres = Postgres.start(Path.of(System.getProperty("java.io.tmpdir")), "fsync = off");
  }

  @AfterAll
  static void stopDatabase() {
    postgres.close();
  }

  private static String sql(String statement) throws SQLException {
    try (var connection = DriverManager.getConnection(postgres.url());
        var sql = connection.createStatement();
        var result = sql.execute(statement) ? sql.getResultSet() : null) {
      return result != null && result.next() ? result.getString(1) : "";
    }
  }

  @ParameterizedTest
  @EnumSource(Shell.Way.class)
  void aCsvFileReachesATypedTable(Shell.Way way) throws SQLException {
    String sink = "sql sink bills --table %s --key-column id --name b --once --url".formatted(way);
    try (var shell = new Shell(folder, way)) {
      shell.run("topic create bills").lines();
      shell.pipe(CSV, "produce bills --format csv --key id").lines();
      assertThat(shell.run(sink, postgres.url()).failure()).contains("--create-table");
      sql("CREATE TABLE " + way + " (id int PRIMARY KEY, paid boolean, at timestamptz)");

      assertThat(shell.run(sink, postgres.url()).lines())
          .containsExactly("Wrote 3 records of 'bills' to table '" + way + "'.");
      assertThat(sql("SELECT string_agg(r::text, ' ' ORDER BY id) FROM " + way + " r"))
          .isEqualTo("(1,f,) (2,,)");
      assertThat(shell.run("sql list").lines().get(1))
          .matches("b +sink +bills +\\w+ +127.0.0.1:\\d+/postgres +stopped +0 +0 .*");
    }
  }

  @Test
  void aConfiguredSinkWaitsForItsTopicAndItsTable() throws Exception {
    String settings =
        """
        suvanto.sql.longest-wait = 200ms
        suvanto.sql.connectors = [{ kind = sink, name = c, topic = bills, url = "%s" }]"""
            .formatted(postgres.url());
    var file = Files.writeString(folder.resolve("server.conf"), settings);
    try (var shell = new Shell(folder, Shell.Way.SERVER, "--config", file.toString())) {
      shell.run("topic create bills").lines();
      shell.pipe(CSV, "produce bills --format csv").lines();
      await().until(() -> shell.run("sql list").out().contains("public.bills does not exist"));
      sql("CREATE TABLE bills (id int, paid boolean, at timestamptz)");
      await().until(() -> sql("SELECT count(*) FROM bills").equals("3"));

      assertThat(shell.run("sql forget c").failure()).contains("Stop it first");
      assertThat(
              shell.run("sql sink bills --table t --url", postgres.url() + "&sslkey=k").failure())
          .contains("'sslkey' cannot be given through HTTP");
      shell.run("sql resume c").lines();
      shell.run("sql stop c").lines();
      shell.run("sql forget c").lines();
      assertThat(shell.run("sql list --json").lines()).isEmpty();
    }
  }
}
