package dev.suvanto.sql.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.OnError;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.SqlSink;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.postgres.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** One PostgreSQL for a class, and for each test an empty schema and a simulated engine. */
@Tag("integration")
abstract class SinkFixture {
  static final TopicSpec<String, String> EVENTS =
      TopicSpec.of("events", Codec.utf8(), Codec.utf8());

  static Postgres postgres;

  final SimulatedEngine kit = SimulatedEngine.start(1);

  @BeforeAll
  static void startDatabase() throws IOException {
    postgres = Postgres.start(Path.of(System.getProperty("java.io.tmpdir")), "fsync = off");
  }

  @AfterAll
  static void stopDatabase() {
    postgres.close();
  }

  @AfterEach
  void clear() {
    kit.close();
    sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
  }

  static Database database() {
    return Database.at(postgres.url());
  }

  static SqlSink sink() {
    return SqlSink.of(EVENTS, database()).table("t").onError(OnError.fail().retries(0));
  }

  /** Runs statements, and gives the first one's rows with bars between their cells. */
  static List<String> sql(String statements) {
    try (var connection = database().dataSource().getConnection();
        var statement = connection.createStatement()) {
      statement.execute("SET TIME ZONE 'UTC'");
      var lines = new ArrayList<String>();
      if (statement.execute(statements)) {
        try (var rows = statement.getResultSet()) {
          while (rows.next()) {
            var cells = new ArrayList<String>();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
              cells.add(rows.getString(i));
            }
            lines.add(String.join("|", cells));
          }
        }
      }
      return lines;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The value is JSON with single quotes, or null for a tombstone. */
  void send(String key, String value) {
    var topic = kit.engine().topic(EVENTS);
    kit.await(topic.send(key, value == null ? null : value.replace('\'', '"')));
  }

  void sendNumbers(int from, int to) {
    var topic = kit.engine().topic(EVENTS);
    for (int n = from; n < to; n++) {
      topic.send(Integer.toString(n), "{\"n\":" + n + "}");
    }
    kit.await(topic.flush());
  }

  void runOnce(SqlSink sink) {
    kit.await(kit.engine().run(sink.once()).done());
  }

  static void assertNumbersOnceEach(int count) {
    assertThat(sql("SELECT count(*), count(DISTINCT n), max(n) + 1 FROM t"))
        .containsExactly(count + "|" + count + "|" + count);
  }
}
