package dev.suvanto.sql.capture;

import static dev.suvanto.sql.capture.Source.await;
import static dev.suvanto.sql.capture.Source.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Suvanto;
import dev.suvanto.sql.SqlSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a process of its own can show: a real kill, and a real end of the heap. */
@Tag("integration")
class CaptureProcessTest {
  private static Source db;

  @TempDir Path directory;

  @BeforeAll
  static void start() throws IOException {
    db = new Source();
  }

  @AfterAll
  static void stop() {
    db.close();
  }

  @Test
  void aSecondTableStaysEqualWhileEngineAndDatabaseAreKilled() throws Exception {
    var capture = db.capture("origin").partitions(3);
    var sink = SqlSink.of("origin", db.database).table("replica").upsertBy("id", "region");
    var both =
        """
        [{ kind = capture, topic = origin, table = origin, partitions = 3, url = "%1$s" },
         { kind = sink, topic = origin, table = replica, key-column = [id, region], url = "%1$s" }]
        """
            .formatted(db.server.url());
    try (var writes = new RandomWrites(db, "origin", 8)) {
      db.run("CREATE TABLE replica (LIKE origin INCLUDING ALL)");
      try (var engine = Suvanto.open(directory.resolve("data"), Source.QUICK)) {
        await(engine.run(capture.once()).done());
      }
      writes.start();
      for (int round = 0; round < 3; round++) {
        try (var process = new EngineProcess(directory, both)) {
          awaitNewRows(process);
          if (round > 0) {
            db.server.kill();
            db.server.restart();
          }
          if (round < 2) {
            awaitNewRows(process);
          }
          process.kill();
          assertThat(process.output()).doesNotContain(db.server.url().split("password=", 2)[1]);
        }
      }
      writes.finish();

      try (var engine = Suvanto.open(directory.resolve("data"), Source.QUICK)) {
        await(engine.run(capture.once()).done());
        await(engine.run(sink.once()).done());
        var rows = "SELECT t::text FROM %s t ORDER BY id, region";
        assertThat(db.column(rows.formatted("replica")))
            .isNotEmpty()
            .isEqualTo(db.column(rows.formatted("origin")));
        writes.assertEachVersionIsIn(Source.entries(engine, capture));
      }
    }
  }

  @Test
  void aTableLargerThanTheHeapIsFilledAtOnceUpdatedCopiedAgainAndTruncated() throws Exception {
    int rows = EngineProcess.HEAP_MIB * 128 * 5 / 4;
    db.run(
        "CREATE TABLE vast (id int PRIMARY KEY, n int, big text)",
        "ALTER TABLE vast ALTER big SET STORAGE EXTERNAL");
    var capture = db.capture("vast");
    try (var engine = Suvanto.open(directory.resolve("data"), Source.QUICK)) {
      await(engine.run(capture.once()).done());
    }
    var once =
        "[{ kind = capture, topic = vast, table = vast, once = true, url = \"%s\" }]"
            .formatted(db.server.url());
    for (var change :
        new String[] {
          "INSERT INTO vast SELECT g, 0, repeat('x', 8192) FROM generate_series(1, %d) g"
              .formatted(rows),
          "UPDATE vast SET n = 1 WHERE id = 7; ALTER TABLE vast ALTER n TYPE int8",
          "TRUNCATE vast"
        }) {
      db.run(change);
      try (var process = new EngineProcess(directory, once)) {
        process.awaitEnd();
      }
    }

    var lengths = new TreeMap<Integer, Integer>();
    try (var engine = Suvanto.open(directory.resolve("data"))) {
      var later = engine.topic(capture.spec()).reader().stopAtEnd();
      await(
          later
              .forEach(
                  entry ->
                      lengths.merge(
                          entry.value() == null ? 0 : entry.value().length() / 8192,
                          1,
                          Integer::sum))
              .done());
    }
    assertThat(lengths).containsEntry(0, rows).containsEntry(1, rows + 1).hasSize(2);
    try (var files = Files.walk(directory.resolve("data/state"))) {
      assertThat(files.filter(Files::isRegularFile)).isEmpty();
    }
  }

  /** Until a row that is written after this call has gone all the way. */
  private static void awaitNewRows(EngineProcess process) throws SQLException {
    var last = db.column("SELECT coalesce(max(version), 0) FROM origin_versions").get(0);
    until(
        () -> {
          process.assertAlive();
          return !db.column("SELECT 1 FROM replica WHERE version > 100 + " + last).isEmpty();
        });
  }
}
