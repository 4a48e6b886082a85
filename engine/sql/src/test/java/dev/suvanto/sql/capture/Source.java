package dev.suvanto.sql.capture;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Entry;
import dev.suvanto.Suvanto;
import dev.suvanto.sql.Capture;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.connection.Sql;
import dev.suvanto.testkit.postgres.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** A real PostgreSQL to capture from, and ways to see what has arrived. */
final class Source implements AutoCloseable {
  /** Too long and too random to stay in its row. */
  static final String TOASTED =
      "(SELECT string_agg(md5(random()::text), '') FROM generate_series(1, 200))";

  static final Config QUICK =
      ConfigFactory.parseString(
          "suvanto.sql { capture.check-interval = 100ms, longest-wait = 200ms }");

  final Postgres server;
  final Database database;

  Source() throws IOException {
    this("wal_level = logical");
  }

  Source(String settings) throws IOException {
    server =
        Postgres.start(
            Path.of(System.getProperty("java.io.tmpdir")),
            settings,
            "max_replication_slots = 40",
            "fsync = off",
            "autovacuum = off",
            "logical_decoding_work_mem = 64kB",
            "datestyle = 'German, DMY'",
            "bytea_output = escape");
    database = Database.at(server.url());
  }

  Capture capture(String table) {
    return Capture.of(database, table, table);
  }

  Connection connect() throws SQLException {
    return database.dataSource().getConnection();
  }

  /** Runs each text as one transaction. */
  void run(String... transactions) throws SQLException {
    try (var connection = connect()) {
      for (var sql : transactions) {
        run(connection, sql);
      }
    }
  }

  static void run(Connection connection, String sql) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  List<String> column(String sql) throws SQLException {
    try (var connection = connect()) {
      return Sql.query(connection, sql, row -> row.getString(1));
    }
  }

  /** A table with the key {@code id}, as PostgreSQL itself writes it in JSON. */
  Map<String, String> rows(String table) throws SQLException {
    var rows = new TreeMap<String, String>();
    for (var row : column("SELECT id || '=' || row_to_json(t) FROM " + table + " t")) {
      var sides = row.split("=", 2);
      rows.put(sides[0], sides[1]);
    }
    return rows;
  }

  /** The names of all that captures into a topic have made. */
  List<String> objectsOf(String topic) throws SQLException {
    return column(
        """
        SELECT name FROM (SELECT slot_name FROM pg_replication_slots
          UNION ALL SELECT pubname FROM pg_publication UNION ALL SELECT nspname FROM pg_namespace
          UNION ALL SELECT evtname FROM pg_event_trigger) made (name)
        WHERE name ~ '^suvanto_%s_[0-9a-f]{16}$'
        """
            .formatted(topic));
  }

  static List<Entry<String, String>> entries(Suvanto engine, Capture capture) {
    var entries = new ArrayList<Entry<String, String>>();
    await(engine.topic(capture.spec()).reader().stopAtEnd().forEachBatch(entries::addAll).done());
    return entries;
  }

  /** Each committed record as {@code key=value}. */
  static List<String> log(Suvanto engine, Capture capture) {
    return entries(engine, capture).stream().map(e -> e.key() + "=" + e.value()).toList();
  }

  static Map<String, String> contents(Suvanto engine, Capture capture) {
    var contents = new TreeMap<String, String>();
    try (var table = engine.table(capture.spec())) {
      await(table.ready()).scan().forEach(row -> contents.put(row.key(), row.value()));
    }
    return contents;
  }

  static <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().copy().orTimeout(40, SECONDS).join();
  }

  static void until(Callable<Boolean> condition) {
    Awaitility.await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(40))
        .until(condition);
  }

  @Override
  public void close() {
    server.close();
  }
}
