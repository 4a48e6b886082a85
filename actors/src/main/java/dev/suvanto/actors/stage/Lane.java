package dev.suvanto.actors.stage;

/** The pools of threads, kept apart so that one kind of work cannot starve another. */
public enum Lane {
  /** The engine's own actors. Nothing here waits for long, and no user code runs here. */
  ENGINE,
  /** Forces, recovery, cold reads and compaction. */
  DISK,
  /** Codecs, handlers and callbacks: users' code, which may block. */
  HANDLER
}
