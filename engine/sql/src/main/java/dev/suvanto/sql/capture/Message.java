package dev.suvanto.sql.capture;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL sends on a logical replication stream. Transactions come whole, as committed. */
sealed interface Message {
  /** The start of a transaction, whose commit record lies at {@code commitLsn}. */
  record Begin(long commitLsn, Instant committedAt) implements Message {}

  record Commit(long endLsn) implements Message {}

  /** The quoted name and the columns of a table, as they were at the changes that follow. */
  record Relation(long table, String name, List<Column> columns) implements Message {}

  /** A column, and whether a delete tells its value. */
  record Column(String name, long type, boolean identifies) {}

  /**
   * An insert, an update or a delete.
   *
   * @param before missing from an insert, and from an update that has no need of it
   * @param after missing from a delete
   */
  record RowChange(long table, @Nullable Tuple before, @Nullable Tuple after) implements Message {}

  record Truncate(List<Long> tables) implements Message {}

  /** A type's name or a transaction's origin, which make no difference to a row. */
  record Remark() implements Message {}
}
