package dev.suvanto.actors.partition;

/**
 * One grant of credit to a partition.
 *
 * @param creditBytes about how much to hand over; the first batch comes whatever its size
 * @param waits whether a reader at the end of the log is answered only once there is more
 */
public record FetchRequest(LogPosition from, int creditBytes, Isolation isolation, boolean waits) {}
