package dev.suvanto.sql.sink;

import dev.suvanto.RefusedException;
import dev.suvanto.sql.connection.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;

/** A table, which need not exist, with its schema. */
record TableName(String schema, String name) {
  private static final String SCHEMA_OF =
      """
      SELECT n.nspname FROM pg_catalog.pg_class c
      JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = to_regclass(?)""";

  /**
   * Finds what a user means: a table of exactly this name, or one that its first dot parts from a
   * schema, or either in lower case. So a topic's name, dots and all, can be a table's.
   */
  static TableName resolve(Connection connection, String given) throws SQLException {
    var exact = read(connection, given);
    if (exact.exists(connection)) {
      return exact;
    }
    var folded = read(connection, given.toLowerCase(Locale.ROOT));
    return folded.exists(connection) ? folded : exact;
  }

  private static TableName read(Connection connection, String given) throws SQLException {
    if (Sql.isName(given)) {
      var schemas = Sql.query(connection, SCHEMA_OF, row -> row.getString(1), Sql.quote(given));
      if (!schemas.isEmpty()) {
        return new TableName(schemas.get(0), given);
      }
    }
    String[] parts = given.split("\\.", 2);
    boolean qualified = parts.length == 2 && Sql.isName(parts[0]) && isSchema(connection, parts[0]);
    String name = qualified ? parts[1] : given;
    if (!Sql.isName(name)) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "'" + name + "' cannot be a table's name, which has 1 to 63 bytes. Name another table.");
    }
    String current = "SELECT coalesce(current_schema(), 'public')";
    return new TableName(
        qualified ? parts[0] : Sql.query(connection, current, row -> row.getString(1)).get(0),
        name);
  }

  private static boolean isSchema(Connection connection, String name) throws SQLException {
    String sql = "SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = ?";
    return !Sql.query(connection, sql, row -> true, name).isEmpty();
  }

  boolean exists(Connection connection) throws SQLException {
    return !Sql.query(connection, SCHEMA_OF, row -> true, sql()).isEmpty();
  }

  String sql() {
    return Sql.quote(schema) + "." + Sql.quote(name);
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
