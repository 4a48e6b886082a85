package dev.suvanto.sql.connection;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.suvanto.sql.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A connector's connections, whose sessions are in UTC. Thread-safe, and every call blocks. */
public final class Pool implements AutoCloseable {
  /** How often a transaction may lose to others before its connector backs off. */
  private static final int MAX_ATTEMPTS = 5;

  private static final Duration MAX_WAIT = Duration.ofSeconds(5);

  /** The time-out frees the locks of a writer that froze, so that its successor can go on. */
  private static final String SESSION =
      "SET TIME ZONE 'UTC'; SET idle_in_transaction_session_timeout = '30s'";

  /** The statements of one transaction, which may be run again. */
  public interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  private final HikariDataSource connections;

  /** Connects once, so that a database that cannot be used fails here. */
  public Pool(Database database, String name, int size) throws SQLException {
    var config = new HikariConfig();
    config.setDataSource(database.dataSource());
    config.setPoolName("suvanto-sql-" + name);
    config.setMaximumPoolSize(size);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(MAX_WAIT.toMillis());
    config.setAutoCommit(false);
    config.setConnectionInitSql(SESSION);
    config.setIsolateInternalQueries(true);
    config.setInitializationFailTimeout(-1);
    // The pool would log a stack trace at each try, and take a second over it.
    config.getDataSource().getConnection().close();
    connections = new HikariDataSource(config);
  }

  /** Commits the work, or rolls it back and throws. After a lost connection it may be either. */
  public <T> T transact(Work<T> work) throws SQLException {
    for (int attempt = 1; ; attempt++) {
      try (var connection = connections.getConnection()) {
        T result = work.run(connection);
        connection.commit();
        return result;
      } catch (SQLException e) {
        if (attempt == MAX_ATTEMPTS || !SqlFailures.isConflict(e)) {
          throw e;
        }
      }
    }
  }

  @Override
  public void close() {
    connections.close();
  }
}
