package dev.suvanto.sql.connection;

import dev.suvanto.RefusedException;
import dev.suvanto.sql.Database;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Objects;
import org.postgresql.util.PSQLException;

/** Tells a database's failures apart by their SQLSTATE, and puts them in words. */
public final class SqlFailures {
  /** Connection, rollback, resources, operator, system; a standby; an idle time-out; a lock. */
  private static final List<String> PASSING =
      List.of("08", "40", "53", "57", "58", "25006", "25P03", "55P03", "55006");

  /** Cardinality, data, integrity, check option, a trigger's exception, an oversized entry. */
  private static final List<String> OF_A_ROW = List.of("21", "22", "23", "44", "P0", "54000");

  /** The driver's word for a server that wants a password or TLS that it was not given. */
  private static final String REJECTED = "08004";

  private SqlFailures() {}

  /** Whether the transaction lost to another, and can simply be made again. */
  static boolean isConflict(SQLException failure) {
    return is(failure, "40001") || is(failure, "40P01");
  }

  /** Whether the values that were written are at fault. */
  public static boolean isOfARow(SQLException failure) {
    return OF_A_ROW.stream().anyMatch(prefix -> is(failure, prefix));
  }

  /** Whether the SQLSTATE starts like this. */
  public static boolean is(SQLException failure, String prefix) {
    // The pool gives no state when it merely has no connection in time.
    return Objects.requireNonNullElse(origin(failure).getSQLState(), "08000").startsWith(prefix);
  }

  /** The server's own words, without the statement. */
  public static String words(SQLException failure) {
    var origin = origin(failure);
    var server = origin instanceof PSQLException known ? known.getServerErrorMessage() : null;
    String text =
        server == null
            ? String.valueOf(origin.getMessage())
            : server.getMessage() + (server.getDetail() == null ? "" : ". " + server.getDetail());
    return text.endsWith(".") ? text : text + ".";
  }

  /**
   * The failure for users. Its reason is {@code UNAVAILABLE} if waiting may help, which is what a
   * connector's supervisor goes by.
   */
  public static RefusedException explain(Database database, SQLException failure) {
    String words = words(failure);
    if (is(failure, "28") || is(failure, REJECTED)) {
      return new RefusedException(
          RefusedException.Reason.UNAUTHENTICATED,
          "Database %s refuses the login: %s Check the user, the password and its pg_hba.conf."
              .formatted(database, words));
    }
    if (PASSING.stream().anyMatch(prefix -> is(failure, prefix))) {
      return new RefusedException(
          RefusedException.Reason.UNAVAILABLE,
          "Database %s is unavailable: %s".formatted(database, words));
    }
    if (is(failure, "42501")) {
      return new RefusedException(
          RefusedException.Reason.DENIED,
          "Database %s refuses: %s Grant that right to the connector's user."
              .formatted(database, words));
    }
    return new RefusedException(
        RefusedException.Reason.INVALID,
        "Database %s refuses: %s (SQLSTATE %s)"
            .formatted(database, words, origin(failure).getSQLState()));
  }

  private static SQLException origin(SQLException failure) {
    return failure instanceof SQLTransientConnectionException
            && failure.getCause() instanceof SQLException cause
        ? cause
        : failure;
  }
}
