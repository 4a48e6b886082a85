package dev.suvanto.sql.sink;

import dev.suvanto.RefusedException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.sql.connection.Pool;
import dev.suvanto.sql.connection.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The table {@code suvanto_offsets}, which lies in the schema of the tables that it speaks for, so
 * that a backup holds both. A row is keyed by table, topic id and partition. The connector's name
 * is no part of it, so a renamed connector repeats nothing, and a topic that is made again is new.
 *
 * <p>A claim writes a fresh token into the row. Every write first moves the offset, on condition
 * that token and offset are what its writer last stored. That fences a stale writer, and the row's
 * lock makes a claim wait for a write that is under way.
 */
final class Offsets {
  private static final String DEFINITION =
      """
      CREATE TABLE %s (
        table_name text NOT NULL, topic_id uuid NOT NULL, partition_index integer NOT NULL,
        topic text NOT NULL, writer uuid NOT NULL,
        next_offset bigint, leader_epoch integer, tombstone_horizon bigint,
        PRIMARY KEY (table_name, topic_id, partition_index))""";

  private static final String FORGOTTEN =
      "next_offset = NULL, leader_epoch = NULL, tombstone_horizon = NULL";
  private static final String ROW = "table_name = ? AND topic_id = ? AND partition_index = ?";

  private final TableName target;
  private final TableName own;

  /**
   * A writer's hold on a partition.
   *
   * @param tombstoneHorizon tombstones before it may be purged unread, since the partition was
   *     compacted so far when its first record was stored
   */
  record Claim(
      Offsets offsets,
      PartitionId partition,
      UUID writer,
      Optional<LogPosition> position,
      long tombstoneHorizon) {

    Claim movedTo(LogPosition next, long horizon) {
      return new Claim(offsets, partition, writer, Optional.of(next), horizon);
    }

    RefusedException fenced() {
      return new RefusedException(
          RefusedException.Reason.FENCED,
          "The stored offset of %s for table %s has changed: another sink has taken over, or the database was restored. The sink goes on from what is stored."
              .formatted(partition, offsets.target));
    }

    private long offset() {
      return position.map(LogPosition::offset).orElse(-1L);
    }
  }

  Offsets(TableName target) {
    this.target = target;
    own = new TableName(target.schema(), "suvanto_offsets");
  }

  /** It looks first, so that a user who may not create tables can use one that was made for it. */
  void createIfMissing(Pool pool) throws SQLException {
    try {
      pool.transact(
          connection ->
              own.exists(connection) ? 0 : Sql.update(connection, DEFINITION.formatted(own.sql())));
    } catch (SQLException e) {
      if (!pool.transact(own::exists)) {
        throw e;
      }
    }
  }

  Claim claim(Connection connection, PartitionId partition) throws SQLException {
    var fresh = new Claim(this, partition, UUID.randomUUID(), Optional.empty(), 0);
    var claim =
        Sql.query(
                connection,
                """
                INSERT INTO %s (table_name, topic_id, partition_index, topic, writer)
                VALUES (?, ?, ?, ?, ?) ON CONFLICT (table_name, topic_id, partition_index)
                DO UPDATE SET writer = excluded.writer
                RETURNING next_offset, leader_epoch, tombstone_horizon"""
                    .formatted(own.sql()),
                row ->
                    row.getObject(1) == null
                        ? fresh
                        : fresh.movedTo(
                            new LogPosition(row.getLong(1), row.getInt(2)), row.getLong(3)),
                target.name(),
                partition.topicId(),
                partition.index(),
                partition.topic(),
                fresh.writer())
            .get(0);
    // The offset of a table that has been dropped is void, and creating the table will say so.
    return claim.position().isEmpty() || target.exists(connection)
        ? claim
        : forget(connection, fresh);
  }

  /** Throws if the claim no longer holds. */
  void move(Connection connection, Claim from, Claim to) throws SQLException {
    var next = to.position().orElseThrow();
    int moved =
        Sql.update(
            connection,
            "UPDATE %s SET next_offset = ?, leader_epoch = ?, tombstone_horizon = ? WHERE %s AND writer = ? AND coalesce(next_offset, -1) = ?"
                .formatted(own.sql(), ROW),
            next.offset(),
            next.leaderEpoch(),
            to.tombstoneHorizon(),
            target.name(),
            from.partition().topicId(),
            from.partition().index(),
            from.writer(),
            from.offset());
    if (moved == 0) {
      throw from.fenced();
    }
  }

  /** Those claims whose rows have been taken over, or have gone back. */
  Set<Claim> broken(Connection connection, Collection<Claim> claims) throws SQLException {
    var stored = new HashMap<UUID, Long>();
    Sql.query(
            connection,
            "SELECT writer, coalesce(next_offset, -1) FROM %s WHERE table_name = ?"
                .formatted(own.sql()),
            row -> Map.entry(row.getObject(1, UUID.class), row.getLong(2)),
            target.name())
        .forEach(row -> stored.put(row.getKey(), row.getValue()));
    return claims.stream()
        .filter(claim -> stored.getOrDefault(claim.writer(), Long.MIN_VALUE) < claim.offset())
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** For the transaction that creates the table, which holds nothing of any partition. */
  void forgetAll(Connection connection) throws SQLException {
    String sql = "UPDATE %s SET %s WHERE table_name = ? AND next_offset IS NOT NULL";
    Sql.update(connection, sql.formatted(own.sql(), FORGOTTEN), target.name());
  }

  private Claim forget(Connection connection, Claim fresh) throws SQLException {
    Sql.update(
        connection,
        "UPDATE %s SET %s WHERE %s".formatted(own.sql(), FORGOTTEN, ROW),
        target.name(),
        fresh.partition().topicId(),
        fresh.partition().index());
    return fresh;
  }
}
