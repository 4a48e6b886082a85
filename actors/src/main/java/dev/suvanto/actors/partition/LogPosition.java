package dev.suvanto.actors.partition;

/**
 * The next offset to read, and the leader epoch under which the reader got there. The epoch is how
 * a partition can tell the reader that the log was since cut behind it.
 */
public record LogPosition(long offset, int leaderEpoch) {
  /** For a position that was not reached by reading, and so cannot have been cut. */
  public static final int NO_EPOCH = -1;

  /** Whichever record is the oldest when the partition gets the request. */
  public static final LogPosition OLDEST = new LogPosition(-1, NO_EPOCH);

  public static LogPosition at(long offset) {
    return new LogPosition(offset, NO_EPOCH);
  }
}
