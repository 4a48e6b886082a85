package dev.suvanto.sql.capture;

import dev.suvanto.sql.connection.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;

/** One connection to the captured database. */
final class Session implements AutoCloseable {
  private final Connection connection;

  Session(Connection connection) {
    this.connection = connection;
  }

  PGConnection driver() throws SQLException {
    return connection.unwrap(PGConnection.class);
  }

  /** For work that waits for other people's transactions, however long those take. */
  void bePatient() throws SQLException {
    connection.setNetworkTimeout(Runnable::run, 0);
  }

  void execute(String sql) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  <T> List<T> query(String sql, Sql.RowReader<T> reader, Object... values) throws SQLException {
    return Sql.query(connection, sql, reader, values);
  }

  <T> Optional<T> first(String sql, Sql.RowReader<T> reader, Object... values) throws SQLException {
    return query(sql, reader, values).stream().findFirst();
  }

  /** The first column of a query that always has a row. */
  String text(String sql, Object... values) throws SQLException {
    return first(sql, row -> row.getString(1), values).orElseThrow();
  }

  boolean isClosed() throws SQLException {
    return connection.isClosed();
  }

  /** Cuts the connection without waiting for the server. Any thread may call this. */
  void cut() throws SQLException {
    connection.abort(Runnable::run);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
