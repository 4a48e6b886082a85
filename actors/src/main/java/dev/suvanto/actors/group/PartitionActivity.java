package dev.suvanto.actors.group;

import java.util.OptionalLong;

/**
 * What a member is doing with a partition. Times are by the clock's {@code nowMs}.
 *
 * @param offset the oldest record that is not finished, or {@link #NO_OFFSET}
 * @param trouble the failure that it has stopped on, or that it is trying to get past; else empty
 * @param uncommittedSinceMs since when finished records have waited for a commit by hand
 */
public record PartitionActivity(
    Kind kind, long offset, long sinceMs, String trouble, OptionalLong uncommittedSinceMs) {

  public static final long NO_OFFSET = -1;
  public static final PartitionActivity IDLE = new PartitionActivity(Kind.IDLE, NO_OFFSET, 0);

  /** Who or what the partition waits for. */
  public enum Kind {
    /** Records. */
    IDLE,
    HANDLER,
    ACTOR,
    /** A stream that has been given a record. */
    STREAM,
    /** A system outside that is storing records. */
    DESTINATION,
    /** The transaction that stores what a transform has made. */
    TRANSACTION,
    /** Its turn, with records at hand. */
    QUEUED,
    NO_DEMAND,
    /** The pause before another attempt. */
    BACK_OFF,
    RESTORING,
    PAUSED,
    /** The member keeps the partition but has given up. */
    STOPPED,
    /** A heartbeat. Only a coordinator says this. */
    SILENT;

    /** Whether records are in flight, which is when the member's deadline applies. */
    public boolean isWork() {
      return switch (this) {
        case HANDLER, ACTOR, STREAM, DESTINATION, TRANSACTION -> true;
        default -> false;
      };
    }
  }

  public PartitionActivity(Kind kind, long offset, long sinceMs) {
    this(kind, offset, sinceMs, "");
  }

  public PartitionActivity(Kind kind, long offset, long sinceMs, String trouble) {
    this(kind, offset, sinceMs, trouble, OptionalLong.empty());
  }

  public PartitionActivity uncommittedSince(OptionalLong atMs) {
    return new PartitionActivity(kind, offset, sinceMs, trouble, atMs);
  }

  /** Whether the deadline runs on. It starts afresh with each record, and each attempt at one. */
  boolean continues(PartitionActivity earlier) {
    return kind == earlier.kind
        && offset == earlier.offset
        && sinceMs == earlier.sinceMs
        && (kind == Kind.TRANSACTION || trouble.equals(earlier.trouble));
  }
}
