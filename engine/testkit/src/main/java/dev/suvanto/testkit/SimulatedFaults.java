package dev.suvanto.testkit;

import java.time.Duration;
import java.util.concurrent.CompletionStage;

/** The faults that only a simulated machine can have. */
public interface SimulatedFaults extends Faults {
  /**
   * Makes each force, recovery, cold read and step of compaction wait for 1 ms up to this long,
   * while all else goes on. Such work waits for the clock as a timer does. Zero ends it.
   */
  void slowDisk(Duration longest);

  /**
   * Holds up one in sixteen of the disk's tasks by 1 ms up to this long, so that one partition,
   * table or compaction falls far behind the others. Zero ends it.
   */
  void stallingDisk(Duration longest);

  /**
   * Holds up one in sixteen of all other messages and tasks by 1 ms up to this long, so that timers
   * and faults overtake them. Zero ends it.
   */
  void busyProcessor(Duration longest);

  /**
   * Dooms the machine: it dies inside the write, force or deletion that follows this many more, in
   * this life or the next. A {@link #crash} or {@link #powerCut} before then takes its place.
   *
   * @return completes just before it dies, if it does
   */
  CompletionStage<Void> dieAfter(int storageSteps, Death death);

  /**
   * Sets the state of the cold directory, which a simulated machine has if {@code
   * suvanto.cold.directory} is set to anything.
   */
  void coldDisk(ColdDisk state);

  /** What can be wrong with a cold directory. */
  enum ColdDisk {
    SOUND,
    UNMOUNTED,
    FULL,
    /** Every force fails, and what it should have stored goes with the power. */
    FAILING
  }

  /** How a doomed machine dies. */
  enum Death {
    CRASH,
    POWER_CUT
  }
}
