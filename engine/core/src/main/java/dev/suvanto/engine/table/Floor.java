package dev.suvanto.engine.table;

import java.util.Arrays;

/**
 * For each partition, an offset below which records are to be forgotten, and whether the table may
 * hold any such. That spares it a sweep when the floor passes only records long since replaced.
 */
final class Floor {
  private final long[] floors;
  private final long[] oldestHeld;
  private boolean passed;

  Floor(int partitions) {
    floors = new long[partitions];
    oldestHeld = new long[partitions];
    beginSweep();
  }

  void raise(int partition, long offset) {
    floors[partition] = Math.max(floors[partition], offset);
    passed |= oldestHeld[partition] < floors[partition];
  }

  void holds(int partition, long offset) {
    oldestHeld[partition] = Math.min(oldestHeld[partition], offset);
    passed |= offset < floors[partition];
  }

  boolean isPassed() {
    return passed;
  }

  /** To be followed by {@link #keeps} for every record held. */
  void beginSweep() {
    Arrays.fill(oldestHeld, Long.MAX_VALUE);
    passed = false;
  }

  boolean keeps(int partition, long offset) {
    if (offset < floors[partition]) {
      return false;
    }
    holds(partition, offset);
    return true;
  }
}
