package dev.suvanto.sql.capture;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.sql.connection.SqlFailures;
import java.sql.SQLException;

/**
 * A capture's publication, and what keeps that from doing harm.
 *
 * <p>PostgreSQL refuses updates and deletes on a published table that has lost its key, and a
 * capture may be stopped when that happens. So the database itself must take the table out. An
 * event trigger does that within the very statement, but only a superuser can make one. Any other
 * role ties the publication to the key's index, by a row filter that names the index and is always
 * true. The key can then be dropped only with {@code CASCADE}, which takes the table out too.
 */
final class Publication {
  /** A subquery for {@link SourceTable#membership}, given the name and the table as {@code c}. */
  static final String MEMBERSHIP =
      """
      SELECT r.oid || '/' || p.xmin FROM pg_publication_rel r
      JOIN pg_publication p ON p.oid = prpubid
      WHERE pubname = ? AND prrelid = c.oid
        AND pubinsert AND pubupdate AND pubdelete AND pubtruncate
        AND prattrs IS NULL AND (prqual IS NULL OR prqual::text LIKE '{NULLTEST :arg {CONST %')
        AND (c.relreplident = 'f'
          OR EXISTS (SELECT FROM pg_event_trigger WHERE evtname = pubname AND evtenabled = 'A')
          OR EXISTS (SELECT FROM pg_depend JOIN pg_index ON indexrelid = refobjid
            WHERE classid = 'pg_publication_rel'::regclass AND objid = r.oid
              AND refclassid = 'pg_class'::regclass
              AND CASE c.relreplident WHEN 'd' THEN indisprimary ELSE indisreplident END))
      """;

  // In the statements below, @ is the publication's name.

  private static final String KEYLESS =
      """
      SELECT c.oid::regclass::text FROM pg_publication p
      JOIN pg_publication_rel ON prpubid = p.oid JOIN pg_class c ON c.oid = prrelid
      WHERE pubname = '@' AND relreplident <> 'f' AND NOT EXISTS (SELECT FROM pg_index
        WHERE indrelid = c.oid AND indisvalid AND indimmediate
          AND CASE relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END)
      """;

  private static final String DROP_GUARD =
      "DROP EVENT TRIGGER IF EXISTS @; DROP FUNCTION IF EXISTS @.guard(); DROP SCHEMA IF EXISTS @";

  private static final String CREATE_GUARD =
      """
      CREATE SCHEMA @;
      CREATE FUNCTION @.guard() RETURNS event_trigger LANGUAGE plpgsql
      SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
        DECLARE keyless text;
        BEGIN
          FOR keyless IN %s LOOP
            EXECUTE 'ALTER PUBLICATION @ DROP TABLE ONLY ' || keyless;
          END LOOP;
        END $$;
      CREATE EVENT TRIGGER @ ON ddl_command_end EXECUTE FUNCTION @.guard();
      ALTER EVENT TRIGGER @ ENABLE ALWAYS
      """
          .formatted(KEYLESS);

  /** Has no row under {@code REPLICA IDENTITY FULL}, with which a table needs no key. */
  private static final String TIE =
      """
      SELECT format(' WHERE (%L::regclass IS NOT NULL)', format('%I.%I', nspname, i.relname))
      FROM pg_index JOIN pg_class c ON c.oid = indrelid JOIN pg_class i ON i.oid = indexrelid
      JOIN pg_namespace n ON n.oid = i.relnamespace
      WHERE indrelid = ?::oid
        AND CASE c.relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END
      """;

  private final Session session;
  private final String name;

  /** The name needs no quotes. */
  Publication(Session session, String name) {
    this.session = session;
    this.name = name;
  }

  boolean exists() throws SQLException {
    return session
        .first("SELECT FROM pg_publication WHERE pubname = ?", row -> true, name)
        .isPresent();
  }

  /** Makes it give every change of this table, in one transaction with its guard. */
  void publish(SourceTable table) throws SQLException {
    if (table.isPublished()) {
      return;
    }
    var command =
        named(
                exists()
                    ? "ALTER PUBLICATION @ SET (publish = 'insert, update, delete, truncate'); ALTER PUBLICATION @ SET"
                    : "CREATE PUBLICATION @ FOR")
            + " TABLE ONLY "
            + table.name();
    if (session.text("SHOW is_superuser").equals("on")) {
      session.execute(named(DROP_GUARD + ";" + CREATE_GUARD + ";") + command);
    } else {
      executeAsOwner(
          command + session.first(TIE, row -> row.getString(1), table.oid()).orElse(""),
          "Table %s is not captured: to publish it, a role must own it and have CREATE on the database. Grant those, or have its owner run"
              .formatted(table.name()));
    }
  }

  /**
   * Takes out a table that has no replica identity, which a tie does not prevent.
   *
   * @param why what a refusal starts with
   */
  void dropKeyless(String why) throws SQLException {
    for (var table : session.query(named(KEYLESS), row -> row.getString(1))) {
      executeAsOwner(
          named("ALTER PUBLICATION @ DROP TABLE ONLY ") + table,
          why + " Until then PostgreSQL refuses its updates and deletes, unless its owner runs");
    }
  }

  /** Whether it exists, and this role may drop it. */
  boolean isOwned() throws SQLException {
    return session
        .first(
            "SELECT FROM pg_publication WHERE pubname = ? AND pg_has_role(pubowner, 'USAGE')",
            row -> true,
            name)
        .isPresent();
  }

  /** Drops it with its guard, and tells whether it was there. */
  boolean drop() throws SQLException {
    boolean existed = exists();
    executeAsOwner(
        named("DROP PUBLICATION IF EXISTS @; " + DROP_GUARD),
        "The capture's slot is dropped, but its publication belongs to another role. Remove the capture again once that role has run");
    return existed;
  }

  private void executeAsOwner(String command, String otherwise) throws SQLException {
    try {
      session.execute(command);
    } catch (SQLException e) {
      if (!SqlFailures.is(e, Slot.NOT_ALLOWED)) {
        throw e;
      }
      throw new RefusedException(Reason.DENIED, otherwise + ": " + command, e);
    }
  }

  private String named(String statement) {
    return statement.replace("@", name);
  }
}
