package dev.suvanto.testkit.workload;

import java.time.Duration;

/** When a writer sends, by the engine's clock. It keeps its pace however slow the answers are. */
@FunctionalInterface
public interface Rate {
  /** When the record of this index is due, counted from the writer's start. Never goes back. */
  long dueMs(long index);

  /** Evenly spaced, to the millisecond. */
  static Rate steady(int perSecond) {
    Require.within("The records per second", perSecond, 1, Integer.MAX_VALUE);
    return index -> index * 1000 / perSecond;
  }

  /** This many records at once, and then none until the period is over. */
  static Rate bursts(int records, Duration period) {
    Require.within("The records in a burst", records, 1, Integer.MAX_VALUE);
    Require.within("A burst's period in ms", period.toMillis(), 1, Integer.MAX_VALUE);
    return index -> index / records * period.toMillis();
  }
}
