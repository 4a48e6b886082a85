package dev.suvanto.testkit.workload;

/** What a run counts, as its clients see it. A run in which nothing happened proves little. */
public enum Occurrence {
  WRITE_ACKNOWLEDGED,
  WRITE_REFUSED,
  WRITE_UNKNOWN,
  TRANSACTION_COMMITTED,
  /** By its client, by a fault, or for being too slow. */
  TRANSACTION_ABORTED,
  TRANSACTION_UNKNOWN,
  /** A commit was refused because another holder had taken the id. */
  TRANSACTOR_FENCED,
  TRANSFORMED,
  /** A transformer was handed a record whose output had been written before. */
  TRANSFORMED_AGAIN,
  ENTRY_READ,
  /** A group was handed an offset that it had passed. */
  ENTRY_REPEATED,
  /** A group's partition went from one subscription to another within one life of the engine. */
  HAND_OVER,
  MEMBER_HUNG,
  SUBSCRIPTION_FAILED,
  TABLE_READ,
  /** An offset was acknowledged for a second record, as {@code memory} durability allows. */
  LOG_CUT,
  /** Partitions that had a snapshot at the end. */
  PARTITION_COMPACTED,
  /** Partitions that had lost records to retention at the end. */
  PARTITION_TRIMMED,
  /** Partitions that had segments in cold storage at the end. */
  PARTITION_COLD,
  /** Keys whose last acknowledged record was a tombstone, and of which nothing was left. */
  TOMBSTONE_PURGED,
  /** Damaged partitions that refused to be read at the end. */
  DAMAGE_FOUND,
  RESTART,
  START_FAILED,
  /** The machine died inside a write, a force or a deletion. */
  DEATH_IN_STORAGE_STEP,
  /** Such a death while the engine closed or started. */
  DEATH_IN_RESTART
}
