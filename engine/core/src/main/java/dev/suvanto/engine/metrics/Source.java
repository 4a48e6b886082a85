package dev.suvanto.engine.metrics;

/** Something with figures to tell. */
@FunctionalInterface
public interface Source {
  /** Called on any thread, and by several at once. It reads memory, and waits for nothing. */
  void report(Sheet sheet);
}
