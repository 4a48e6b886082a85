package dev.suvanto.sql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.engine.Engine;
import dev.suvanto.sql.connection.SqlFailures;
import java.sql.SQLException;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/** All that a capture keeps in the database: a replication slot and a publication of one name. */
final class Slot {
  static final String NOT_ALLOWED = "42501";

  private static final int OLDEST_VERSION = 14;
  private static final String NO_FREE_SLOT = "53400";
  private static final int NAME_PART = 30;

  private final Session session;
  private final String name;

  Slot(Session session, String name) {
    this.session = session;
    this.name = name;
  }

  /** The same on every node of a cluster and unlike any other's, and never in need of quotes. */
  static String nameFor(Engine engine, String topic) {
    var cluster = engine.context().node().catalog().state().clusterId();
    var legible = topic.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    var hash = UUID.nameUUIDFromBytes((cluster + topic).getBytes(UTF_8)).getMostSignificantBits();
    return "suvanto_%s_%016x"
        .formatted(legible.substring(0, Math.min(legible.length(), NAME_PART)), hash);
  }

  String name() {
    return name;
  }

  /** Refuses a server that cannot replicate. Changes nothing. */
  void checkServer() throws SQLException {
    int version = Integer.parseInt(session.text("SHOW server_version_num")) / 10_000;
    if (version < OLDEST_VERSION) {
      throw new RefusedException(
          Reason.INVALID,
          "The database is PostgreSQL %d, so nothing is captured. Capture needs %d or later."
              .formatted(version, OLDEST_VERSION));
    }
    var level = session.text("SHOW wal_level");
    if (!level.equals("logical")) {
      throw new RefusedException(
          Reason.INVALID,
          "The database has wal_level = %s, which does not log rows, so nothing is captured. Run ALTER SYSTEM SET wal_level = logical, and restart PostgreSQL."
              .formatted(level));
    }
  }

  /** Makes the publication hold this table alone. */
  void publish(SourceTable table) throws SQLException {
    if (table.membership() != 0) {
      return;
    }
    var command =
        (hasPublication() ? "ALTER PUBLICATION %s SET" : "CREATE PUBLICATION %s FOR")
                .formatted(name)
            + " TABLE ONLY "
            + table.name();
    try {
      session.execute(command);
    } catch (SQLException e) {
      if (!SqlFailures.is(e, NOT_ALLOWED)) {
        throw e;
      }
      throw new RefusedException(
          Reason.DENIED,
          "Table %s is not captured: to publish it, a role must own it and have CREATE on the database. Grant those, or have its owner run: %s"
              .formatted(table.name(), command),
          e);
    }
  }

  /** Empties the publication, since a published table without a key can have no updates. */
  void unpublish() throws SQLException {
    var tables =
        session.query(
            """
            SELECT prrelid::regclass::text FROM pg_publication_rel
            JOIN pg_publication p ON p.oid = prpubid WHERE pubname = ?
            """,
            row -> row.getString(1),
            name);
    for (var table : tables) {
      session.execute("ALTER PUBLICATION " + name + " DROP TABLE ONLY " + table);
    }
  }

  /** Creates the slot if it is missing, which waits for the transactions that are writing now. */
  void create() throws SQLException {
    try {
      session.query(
          """
          SELECT pg_create_logical_replication_slot(?, 'pgoutput')
          WHERE NOT EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = ?)
          """,
          row -> true,
          name,
          name);
    } catch (SQLException e) {
      throw explained(e);
    }
  }

  /** Throws the remedy if that is a shortage of slots, and else gives the failure back. */
  static SQLException explained(SQLException failure) {
    if (SqlFailures.is(failure, NO_FREE_SLOT)) {
      throw new RefusedException(
          Reason.CONFLICT,
          "The database has no free replication slot. A capture needs one, and a second for a moment before a copy. Drop an unused slot, or raise max_replication_slots.",
          failure);
    }
    return failure;
  }

  /** Whether the slot can still give every transaction from this position on. */
  boolean reaches(long lsn) throws SQLException {
    return hasPublication()
        && session
            .first(
                """
                SELECT FROM pg_replication_slots
                WHERE slot_name = ? AND database = current_database() AND wal_status <> 'lost'
                  AND ? BETWEEN confirmed_flush_lsn - '0/0' AND pg_current_wal_insert_lsn() - '0/0'
                """,
                row -> true,
                name,
                lsn)
            .isPresent();
  }

  /** Starts a stream on a replicating session. It confirms nothing unless it is told to. */
  PGReplicationStream stream(Session replicating, long lsn) throws SQLException {
    return replicating
        .driver()
        .getReplicationAPI()
        .replicationStream()
        .logical()
        .withSlotName(name)
        .withSlotOption("proto_version", 1)
        .withSlotOption("publication_names", name)
        .withStartPosition(LogSequenceNumber.valueOf(lsn))
        .withAutomaticFlush(false)
        // With an interval, the driver would time out in the middle of a slow message.
        .withStatusInterval(0, TimeUnit.SECONDS)
        .start();
  }

  /** Ends the stream of a former owner that the server has not found dead yet. */
  void evict() throws SQLException {
    session.query(
        """
        SELECT pg_terminate_backend(active_pid, 5000) FROM pg_replication_slots
        WHERE slot_name = ? AND database = current_database() AND active
        """,
        row -> true,
        name);
  }

  /** Drops both, and tells whether there was either. */
  boolean drop() throws SQLException {
    evict();
    boolean hadSlot =
        session
            .first(
                """
                SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots
                WHERE slot_name = ? AND database = current_database()
                """,
                row -> true,
                name)
            .isPresent();
    boolean hadPublication = hasPublication();
    session.execute("DROP PUBLICATION IF EXISTS " + name);
    return hadSlot || hadPublication;
  }

  private boolean hasPublication() throws SQLException {
    return session
        .first("SELECT FROM pg_publication WHERE pubname = ?", row -> true, name)
        .isPresent();
  }
}
