package dev.suvanto.sql.capture;

import dev.suvanto.RefusedException;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.connection.SqlFailures;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens a capture's connections, and cuts them all when it ends. Thread-safe. */
final class Sessions implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);

  /**
   * Text forms that depend on no setting of the server, the role or the JVM; no time-out to end a
   * long copy; and an error rather than a view of only some rows.
   */
  private static final String SETTINGS =
      """
      SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET IntervalStyle = 'iso_8601';
      SET extra_float_digits = 3; SET bytea_output = 'hex'; SET row_security = off;
      SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN ('statement_timeout',
        'transaction_timeout', 'idle_in_transaction_session_timeout', 'idle_session_timeout')
      """;

  private final Database database;
  private final List<Session> open = new ArrayList<>();
  private boolean closed;

  Sessions(Database database) {
    this.database = database;
  }

  Session ordinary() throws SQLException {
    return open(database);
  }

  Session replicating() throws SQLException {
    try {
      return open(
          database
              .property("replication", "database")
              .property("assumeMinServerVersion", "14")
              .property("preferQueryMode", "simple"));
    } catch (SQLException e) {
      if (!SqlFailures.is(e, Slot.NOT_ALLOWED)) {
        throw e;
      }
      throw new RefusedException(
          RefusedException.Reason.DENIED,
          "Database %s does not let this user replicate, so nothing is captured. Run ALTER ROLE ... REPLICATION for it."
              .formatted(database),
          e);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    for (var session : open) {
      try {
        session.cut();
      } catch (SQLException e) {
        LOG.debug("A connection to {} could not be cut", database, e);
      }
    }
    open.clear();
  }

  private Session open(Database way) throws SQLException {
    var session = new Session(way.dataSource().getConnection());
    keep(session);
    session.execute(SETTINGS);
    return session;
  }

  private synchronized void keep(Session session) throws SQLException {
    if (closed) {
      session.cut();
      throw new CancellationException("The capture is ending");
    }
    for (var earlier = open.iterator(); earlier.hasNext(); ) {
      if (earlier.next().isClosed()) {
        earlier.remove();
      }
    }
    open.add(session);
  }
}
