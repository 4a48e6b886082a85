package dev.suvanto.actors.partition;

/** How far a reader may see. */
public enum Isolation {
  /** Up to the last stable offset, without aborted data. */
  COMMITTED,
  /** Up to the high watermark. */
  UNCOMMITTED
}
