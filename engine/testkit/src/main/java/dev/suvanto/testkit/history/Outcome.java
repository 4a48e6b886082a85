package dev.suvanto.testkit.history;

/** How an operation ended. */
public enum Outcome {
  /** It took effect. */
  OK,
  /** It took no effect and never will. For a transaction: it was aborted. */
  REFUSED,
  /** It may have taken effect. */
  UNKNOWN
}
