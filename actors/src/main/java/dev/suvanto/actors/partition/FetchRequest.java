package dev.suvanto.actors.partition;

/**
 * One grant of credit to a partition.
 *
 * @param creditBytes about how much to hand over; the first batch comes whatever its size
 * @param waits whether a reader at the end of the log is answered only once there is more
 * @param raw whether markers and aborted batches are handed over too, for the reader to sort out
 */
public record FetchRequest(
    LogPosition from, int creditBytes, Isolation isolation, boolean waits, boolean raw) {
  /** Asks for data alone. */
  public FetchRequest(LogPosition from, int creditBytes, Isolation isolation, boolean waits) {
    this(from, creditBytes, isolation, waits, false);
  }
}
