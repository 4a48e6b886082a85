package dev.suvanto.testkit;

/** What can go wrong with one engine's machine. Faults of the disk outlast a restart. */
public interface Faults {
  /**
   * As {@code kill -9}: the engine stops at once, and all that it wrote stays, forced or not. It is
   * down until {@link #restart}. Does nothing to an engine that is down.
   */
  void crash();

  /**
   * A {@link #crash} that also loses or tears what was not forced. Also hits an engine that is
   * down.
   */
  void powerCut();

  /**
   * Closes the engine cleanly if it is running, starts a new life, and waits until that is ready.
   *
   * @throws dev.suvanto.SuvantoException if it cannot start; it is then down
   */
  void restart();

  /** Leaves the disk with no free space. */
  void fillDisk();

  void freeDisk();

  /** Makes this many of the next forces fail. What they should have stored may be lost. */
  void failForces(int count);

  /**
   * Flips a bit in the stored records of a partition. The engine finds out when it next reads them
   * from the disk, which may take a restart.
   *
   * @throws IllegalStateException if the partition has stored no record
   */
  void damage(String topic, int partition);

  /** Ends every fault of the disk except damage, and restarts the engine if it is down. */
  void heal();
}
