package dev.suvanto.sql.capture;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.suvanto.RefusedException;
import dev.suvanto.sql.connection.Sql;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import org.postgresql.replication.LogSequenceNumber;

/**
 * The table with exactly the transactions whose commit record starts below {@code lsn}.
 *
 * <p>Only a new slot gives such a pair. It is a temporary one, so that the capture's own slot is
 * never made anew, which a stale owner could otherwise do behind its successor's back.
 */
record Snapshot(Session session, long lsn) implements AutoCloseable {

  /** Takes a row of the copy. */
  interface RowWriter {
    void write(String key, String value) throws SQLException;
  }

  private record Exported(long lsn, String name) {}

  /** Waits for the transactions that are writing now, and then keeps DDL off the table. */
  static Snapshot take(Sessions sessions, String table) throws SQLException {
    var session = sessions.ordinary();
    session.bePatient();
    long lsn;
    try (var exporter = sessions.replicating()) {
      exporter.bePatient();
      var exported = export(exporter);
      lsn = exported.lsn();
      session.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
      session.execute("SET TRANSACTION SNAPSHOT '" + exported.name().replace("'", "''") + "'");
    }
    session.execute("LOCK TABLE ONLY " + table + " IN ACCESS SHARE MODE");
    return new Snapshot(session, lsn);
  }

  /** False if DDL came before the lock. An older snapshot sees a rewritten table as empty. */
  boolean sees(SourceTable table, String publication) throws SQLException {
    try {
      return new SystemCatalog(session, publication).describe(table.name()).equals(table);
    } catch (RefusedException unfitThen) {
      return false;
    }
  }

  /** Hands over one row at a time, so memory does not depend on the table. */
  void read(SourceTable table, RowFormat format, RowWriter writer) throws SQLException {
    var columns = table.columnNames().stream().map(Sql::quote).collect(joining(", "));
    var sql = "COPY (SELECT %s FROM ONLY %s) TO STDOUT".formatted(columns, table.name());
    var copy = session.driver().getCopyAPI().copyOut(sql);
    for (byte[] line; (line = copy.readFromCopy()) != null; ) {
      var row = CopyText.parse(line, table.columns().size());
      writer.write(format.key(row), requireNonNull(format.value(row, Map.of())));
    }
  }

  @Override
  public void close() throws SQLException {
    session.close();
  }

  private static Exported export(Session exporter) throws SQLException {
    var name = "suvanto_copy_" + UUID.randomUUID().toString().replace("-", "");
    try {
      return exporter
          .first(
              "CREATE_REPLICATION_SLOT " + name + " TEMPORARY LOGICAL pgoutput EXPORT_SNAPSHOT",
              row ->
                  new Exported(
                      LogSequenceNumber.valueOf(row.getString("consistent_point")).asLong(),
                      row.getString("snapshot_name")))
          .orElseThrow();
    } catch (SQLException e) {
      throw Slot.explained(e);
    }
  }
}
