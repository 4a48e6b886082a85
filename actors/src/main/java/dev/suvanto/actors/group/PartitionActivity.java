package dev.suvanto.actors.group;

/** What a member is doing with a partition. */
public sealed interface PartitionActivity {
  PartitionActivity IDLE = new Idle();
  PartitionActivity PAUSED = new Paused();

  /** Waiting for records. */
  record Idle() implements PartitionActivity {}

  /**
   * The only activity that the deadline applies to. It starts afresh with each different value.
   *
   * @param offset the oldest record in flight
   * @param sinceMs by the clock's {@code nowMs}
   */
  record Handling(long offset, long sinceMs) implements PartitionActivity {}

  record Paused() implements PartitionActivity {}

  /** The member keeps the partition but has given up on a record. */
  record Stopped(long offset, String why) implements PartitionActivity {}
}
