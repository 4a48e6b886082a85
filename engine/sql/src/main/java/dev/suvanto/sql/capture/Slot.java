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

/** A capture's replication slot. Its {@link Publication} has the same name. */
final class Slot {
  static final String NOT_ALLOWED = "42501";

  private static final int OLDEST_VERSION = 15;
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
    return nameFor(engine.context().node().catalog().state().clusterId(), topic);
  }

  static String nameFor(UUID cluster, String topic) {
    var legible = topic.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    var hash = UUID.nameUUIDFromBytes((cluster + topic).getBytes(UTF_8)).getMostSignificantBits();
    return "suvanto_%s_%016x"
        .formatted(legible.substring(0, Math.min(legible.length(), NAME_PART)), hash);
  }

  String name() {
    return name;
  }

  /** Refuses a server that cannot replicate, or that would come to harm. Changes nothing. */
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
    if (session.text("SHOW synchronous_standby_names").contains("*")) {
      throw new RefusedException(
          Reason.INVALID,
          "The database has * in synchronous_standby_names, so it could take a capture for a standby: its commits would wait for the capture, and no longer for a real one. Nothing is captured. List the standbys by name instead.");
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
    return session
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

  /** Tells whether it was there. */
  boolean drop() throws SQLException {
    evict();
    return session
        .first(
            """
            SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots
            WHERE slot_name = ? AND database = current_database()
            """,
            row -> true,
            name)
        .isPresent();
  }
}
