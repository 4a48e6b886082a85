package dev.suvanto.sql.capture;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL sends on a logical replication stream. Transactions come whole, as committed. */
sealed interface Message {
  /** The start of a transaction, whose commit record lies at {@code commitLsn}. */
  record Begin(long commitLsn, Instant committedAt) implements Message {}

  record Commit(long endLsn) implements Message {}

  /** The columns of the changes that follow, as they were when those were made. */
  record Relation(List<Column> columns) implements Message {}

  /** A column, and whether a delete tells its value. */
  record Column(String name, long type, boolean identifies) {}

  /**
   * An insert, an update or a delete.
   *
   * @param before missing from an insert, and from an update that has no need of it
   * @param after missing from a delete
   */
  record RowChange(@Nullable Tuple before, @Nullable Tuple after) implements Message {}

  record Truncate() implements Message {}

  /** A type's name or a transaction's origin, which make no difference to a row. */
  record Remark() implements Message {}
}
