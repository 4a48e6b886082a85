package dev.suvanto.sql.capture;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Entry;
import dev.suvanto.sql.connection.SqlFailures;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Creates a table and keeps changing it, through the database's crashes. A trigger gives each
 * version of a row a number and notes it in a second table, which is what the topic must hold.
 */
final class RandomWrites implements AutoCloseable {
  private static final String TABLES =
      """
      CREATE TABLE @ (id int, region text, version int8, n numeric, at timestamptz, tags text[],
        doc jsonb, raw bytea, big text, PRIMARY KEY (id, region));
      CREATE TABLE @_versions (version bigserial);
      CREATE FUNCTION @_number() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN INSERT INTO @_versions DEFAULT VALUES RETURNING version INTO NEW.version; RETURN NEW; END';
      CREATE TRIGGER number BEFORE INSERT OR UPDATE ON @ FOR EACH ROW EXECUTE FUNCTION @_number()
      """;

  private final Source db;
  private final String table;
  private final Random random;
  private CompletableFuture<Void> writing = CompletableFuture.completedFuture(null);
  private volatile boolean finishing;

  RandomWrites(Source db, String table, long seed) throws SQLException {
    this.db = db;
    this.table = table;
    random = new Random(seed);
    db.run(TABLES.replace("@", table));
  }

  void start() {
    writing = CompletableFuture.runAsync(this::write, task -> new Thread(task).start());
  }

  /** Ends with a row, since the last change may have emptied the table. */
  void finish() throws SQLException {
    close();
    db.run("INSERT INTO %s (id, region) VALUES (-1, '')".formatted(table));
  }

  /** Every version must be there, once, and in order within each key. */
  void assertEachVersionIsIn(List<Entry<String, String>> entries) throws SQLException {
    var last = new HashMap<String, Long>();
    var versions = new ArrayList<Long>();
    for (var entry : entries) {
      if (entry.value() != null) {
        long version =
            Long.parseLong(requireNonNull(RowFormat.fields(entry.value()).get("version")));
        assertThat(version).isGreaterThan(last.getOrDefault(entry.key(), 0L));
        last.put(entry.key(), version);
        versions.add(version);
      }
    }
    var made = db.column("SELECT version FROM %s_versions ORDER BY 1".formatted(table));
    assertThat(versions.stream().sorted().map(String::valueOf).toList()).isEqualTo(made);
  }

  @Override
  public void close() {
    finishing = true;
    Source.await(writing);
  }

  private void write() {
    while (!finishing) {
      try (var connection = db.connect()) {
        while (!finishing) {
          Source.run(connection, transaction());
          LockSupport.parkNanos(2_000_000); // Leaves the processor to what is tested.
        }
      } catch (SQLException e) {
        if (!SqlFailures.is(e, "08") && !SqlFailures.is(e, "57")) {
          throw new IllegalStateException(e);
        }
        LockSupport.parkNanos(20_000_000);
      }
    }
  }

  private String transaction() {
    var statements =
        new StringJoiner(";", "BEGIN;", random.nextInt(10) == 0 ? ";ROLLBACK" : ";COMMIT");
    for (int left = 1 + random.nextInt(4); left > 0; left--) {
      statements.add(statement().replace("@", table));
    }
    return statements.toString();
  }

  private String statement() {
    var key = "(%d, 'r\"%d')".formatted(random.nextInt(30), random.nextInt(2));
    var other = "(%d, 'r\"%d')".formatted(random.nextInt(30), random.nextInt(2));
    int dice = random.nextInt(300);
    if (dice == 0) {
      return "TRUNCATE @";
    } else if (dice < 30) {
      return "DELETE FROM @ WHERE (id, region) = " + key;
    } else if (dice < 60) {
      return "UPDATE @ SET (id, region) = %1$s WHERE (id, region) = %2$s AND %1$s NOT IN (SELECT id, region FROM @)"
          .formatted(other, key);
    } else if (dice < 180) {
      return "UPDATE @ SET n = n + 0.25, at = now() WHERE (id, region) = " + key;
    }
    return """
        INSERT INTO @ SELECT id, region, 0, %d, now(), ARRAY['a,b', NULL], '{"k": [1.10, "x"]}', '\\x00ff', %s
        FROM (VALUES %s) k (id, region) WHERE (id, region) NOT IN (SELECT id, region FROM @)
        """
        .formatted(dice, random.nextBoolean() ? Source.TOASTED : "''", key);
  }
}
