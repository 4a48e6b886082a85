package dev.suvanto.testkit.history;

/**
 * How a reader differs from the default, which starts at the oldest record, handles one entry of a
 * partition at a time, and commits after it.
 */
public enum Trait {
  /** It starts somewhere else than at the oldest record. */
  STARTS_ANYWHERE,
  /** It goes on when retention has deleted its position. */
  SKIPS_DELETED,
  /** It commits first: a fault may make it skip, but never repeat. */
  COMMITS_BEFORE,
  /** It commits by hand: whatever it has not committed may be repeated at any hand-over. */
  COMMITS_BY_HAND,
  /** It also reads open and aborted transactions. */
  READS_UNCOMMITTED
}
