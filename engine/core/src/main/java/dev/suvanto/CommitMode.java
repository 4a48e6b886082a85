package dev.suvanto;

/** When a group's position moves past an entry. */
public enum CommitMode {
  /** Once it and all before it are finished. A crash repeats entries. The default. */
  AFTER,
  /**
   * Durably, before it is handed over, a fetch at a time. A crash skips entries, and a failed entry
   * is not retried.
   */
  BEFORE,
  /** Only by {@link Subscription#commit}. */
  BY_HAND
}
