package dev.suvanto;

/** What the acknowledgement of a write means. */
public enum Durability {
  /** The record has been forced to disk. The default. */
  DISK,
  /**
   * The operating system holds the record, and it is forced in the background. It survives {@code
   * kill -9}, but a power cut can lose the last moments.
   */
  MEMORY
}
