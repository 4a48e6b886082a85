package dev.suvanto.sql.capture;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.sql.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads what PostgreSQL knows of a table and its types. None of it locks the table. */
final class SystemCatalog {
  private static final String TABLE =
      """
      SELECT c.oid, c.relfilenode, c.relkind, c.relpersistence, c.relreplident,
        has_table_privilege(c.oid, 'SELECT'), row_security_active(c.oid), quote_ident(current_user),
        coalesce((%s), ''),
        (SELECT sum(a.xmin::text::int8) FROM pg_attribute a WHERE attrelid = c.oid AND attnum > 0)
      FROM pg_class c WHERE c.oid = to_regclass(?)
      """
          .formatted(Publication.MEMBERSHIP);

  private static final String KEYS =
      """
      SELECT indisprimary, indisreplident, indimmediate,
        ARRAY(SELECT attname::text FROM generate_series(0, indnkeyatts - 1) place
          JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[place] ORDER BY place),
        coalesce((SELECT oid FROM pg_constraint
          WHERE conrelid = indrelid AND conindid = indexrelid AND contype IN ('p', 'u')), indexrelid)
      FROM pg_index
      WHERE indrelid = ?::oid AND indisvalid AND (indisprimary OR indisreplident)
      ORDER BY indisprimary DESC
      """;

  private static final String COLUMNS =
      """
      SELECT attnum, attname, atttypid, atttypmod, atthasmissing FROM pg_attribute
      WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
      ORDER BY attnum
      """;

  private static final String TYPE =
      """
      SELECT t.typbasetype, e.oid, e.typdelim
      FROM pg_type t LEFT JOIN pg_type e ON e.oid = t.typelem AND e.typarray = t.oid
      WHERE t.oid = ?::oid
      """;

  private record Index(boolean identity, boolean immediate, SourceTable.Key key) {}

  private final Session session;
  private final String publication;

  SystemCatalog(Session session, String publication) {
    this.session = session;
    this.publication = publication;
  }

  /** The quoted, qualified name of {@code table} or {@code schema.table}, spelled as stored. */
  String resolve(String table) throws SQLException {
    return session
        .first(
            """
            SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE (relname = ? AND pg_table_is_visible(c.oid)) OR nspname || '.' || relname = ?
            ORDER BY length(relname)
            """,
            row -> Sql.quote(row.getString(1)) + "." + Sql.quote(row.getString(2)),
            table,
            table)
        .orElseThrow(() -> missing(table));
  }

  /**
   * Describes a table.
   *
   * @throws RefusedException if it cannot be captured whole, or if publishing it would make
   *     PostgreSQL refuse its updates and deletes
   */
  SourceTable describe(String name) throws SQLException {
    return session
        .first(TABLE, row -> describe(name, row), publication, name)
        .orElseThrow(() -> missing(name));
  }

  /** Names the database among all others, by its server's number. A standby has the same. */
  String system() throws SQLException {
    return session.text(
        "SELECT system_identifier || '/' || current_database() FROM pg_control_system()");
  }

  RowFormat format(SourceTable table) throws SQLException {
    var types = table.columns().stream().map(SourceTable.Column::type).toList();
    return format(table.columnNames(), types, table.key().columns());
  }

  RowFormat format(List<String> names, List<Long> types, List<String> key) throws SQLException {
    var cells = new ArrayList<CellType>();
    for (long type : types) {
      cells.add(type(type));
    }
    return new RowFormat(names, cells, key);
  }

  private SourceTable describe(String name, ResultSet row) throws SQLException {
    var user = row.getString(8);
    if (row.getString(3).equals("p")) {
      throw unfit(
          name,
          "is partitioned, and PostgreSQL does not tell when a partition is truncated or detached",
          "Capture each partition instead");
    } else if (!row.getString(3).equals("r")) {
      throw unfit(name, "is not an ordinary table", "Capture the tables behind it instead");
    } else if (!row.getString(4).equals("p")) {
      throw unfit(name, "is not logged", "Run: ALTER TABLE " + name + " SET LOGGED");
    } else if (!row.getBoolean(6)) {
      throw unfit(
          name, "may not be read by " + user, "Run: GRANT SELECT ON " + name + " TO " + user);
    } else if (row.getBoolean(7)) {
      throw unfit(name, "hides rows from " + user, "Run: ALTER ROLE " + user + " BYPASSRLS");
    }
    long oid = row.getLong(1);
    var key = key(name, oid, row.getString(5));
    var columns = session.query(COLUMNS, SystemCatalog::column, oid);
    if (!columns.stream().map(SourceTable.Column::name).toList().containsAll(key.columns())) {
      throw unfit(
          name,
          "has a generated column in its key, which PostgreSQL does not replicate",
          "Give it a key of ordinary columns");
    }
    return new SourceTable(
        name, oid, row.getLong(2), row.getLong(10), row.getString(9), columns, key);
  }

  private SourceTable.Key key(String name, long oid, String identity) throws SQLException {
    var index =
        session
            .first(KEYS, SystemCatalog::index, oid)
            .orElseThrow(
                () ->
                    unfit(
                        name,
                        "has no primary key",
                        "Run: ALTER TABLE " + name + " ADD PRIMARY KEY (...)"));
    if (!index.immediate()) {
      throw unfit(
          name,
          "has a deferrable primary key, which does not identify a row in mid-transaction",
          "Make the key NOT DEFERRABLE");
    }
    if (identity.equals("n") || (identity.equals("i") && !index.identity())) {
      throw unfit(
          name,
          "has a replica identity that is not its primary key, so a delete would not tell its key",
          "Run: ALTER TABLE " + name + " REPLICA IDENTITY DEFAULT");
    }
    return index.key();
  }

  private static Index index(ResultSet row) throws SQLException {
    var columns = List.of((String[]) row.getArray(4).getArray());
    return new Index(
        row.getBoolean(2), row.getBoolean(3), new SourceTable.Key(row.getLong(5), columns));
  }

  private static SourceTable.Column column(ResultSet row) throws SQLException {
    return new SourceTable.Column(
        row.getInt(1), row.getString(2), row.getLong(3), row.getInt(4), row.getBoolean(5));
  }

  /** A domain is its base type. A type that has been dropped since is text. */
  private CellType type(long oid) throws SQLException {
    CellType scalar = CellType.Scalar.of(oid);
    if (scalar != CellType.Scalar.TEXT) {
      return scalar;
    }
    Optional<CellType> found =
        session.first(
            TYPE,
            row -> {
              if (row.getLong(1) != 0) {
                return type(row.getLong(1));
              }
              return row.getLong(2) == 0
                  ? scalar
                  : new CellType.Array(type(row.getLong(2)), row.getString(3).charAt(0));
            },
            oid);
    return found.orElse(scalar);
  }

  private static RefusedException missing(String name) {
    return new RefusedException(
        Reason.NOT_FOUND,
        "Table %s does not exist, so nothing is captured. Give its name as PostgreSQL stores it, with its schema if that is not on the search path."
            .formatted(name));
  }

  private static RefusedException unfit(String name, String cause, String remedy) {
    return new RefusedException(
        Reason.INVALID, "Table %s %s. It is not captured. %s.".formatted(name, cause, remedy));
  }
}
