package dev.suvanto;

/** Which records of transactions a reader sees. Only acknowledged records are ever seen. */
public enum Isolation {
  /** Those of committed transactions, and those sent outside any. The default. */
  COMMITTED,
  /** Those of open and aborted transactions too. */
  UNCOMMITTED
}
