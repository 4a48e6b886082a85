package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.sql.Database;
import dev.suvanto.testkit.postgres.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("integration")
class SqlCaptureCommandTest {
  private static Postgres postgres;

  @BeforeAll
  static void start() throws IOException {
    postgres = Postgres.start(Path.of(System.getProperty("java.io.tmpdir")), "wal_level = logical");
  }

  @AfterAll
  static void stop() {
    postgres.close();
  }

  @ParameterizedTest
  @EnumSource
  void capturesResumesAndRemoves(Shell.Way way, @TempDir Path folder) throws SQLException {
    execute("DROP TABLE IF EXISTS people; CREATE TABLE people (id int, name text)");
    execute("INSERT INTO people VALUES (1, 'Ada'), (2, 'Bob')");
    var capture = "sql capture people --table people --once --partitions 2 --url " + postgres.url();
    var remove = "sql remove-capture people --url " + postgres.url();
    try (var shell = new Shell(folder, way)) {
      assertThat(shell.run(capture).failure()).contains("ADD PRIMARY KEY");
      execute("ALTER TABLE people ADD PRIMARY KEY (id)");
      assertThat(shell.run(capture).lines())
          .containsExactly("Captured 2 records of table 'people' into 'people'.");
      execute("DELETE FROM people WHERE id = 2");
      assertThat(shell.run(capture).lines())
          .containsExactly("Captured 1 record of table 'people' into 'people'.");
      assertThat(shell.run("table people").lines())
          .containsExactly("{\"key\":\"1\",\"value\":{\"id\":1,\"name\":\"Ada\"}}");

      assertThat(shell.run("sql forget capture-people").failure()).contains("remove-capture");
      assertThat(shell.run(remove).lines())
          .containsExactly("Removed the capture into 'people', with its slot and publication.");
      assertThat(shell.run(remove).out()).contains("has no slot");
    }
  }

  private static void execute(String sql) throws SQLException {
    try (var connection = Database.at(postgres.url()).dataSource().getConnection();
        var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
