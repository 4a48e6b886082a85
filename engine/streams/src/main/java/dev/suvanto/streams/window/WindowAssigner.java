package dev.suvanto.streams.window;

/**
 * Says which windows hold a time. It must be thread-safe, always give the same answer for the same
 * time, and never give a later time a window that starts before all those of an earlier time.
 */
@FunctionalInterface
public interface WindowAssigner {
  /** Takes the windows of one time. */
  @FunctionalInterface
  interface Target {
    /** A window from {@code startMs} up to, but not including, {@code endMs}. */
    void window(long startMs, long endMs);
  }

  /** Names each window that holds the time, earliest first. A time may have none. */
  void assign(long timeMs, Target target);
}
