package dev.suvanto.actors.fault;

import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which an actor says no. The message is shown to users as it is, so it gives
 * subject, cause, consequence and remedy.
 */
public final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Every kind but {@link #OUTCOME_UNKNOWN} promises that the request changed nothing. */
  public enum Kind {
    /** A bad name, setting or argument. */
    INVALID,
    TOO_LARGE,
    /** The topic, partition or group does not exist. */
    NOT_FOUND,
    ALREADY_EXISTS,
    /** The present state forbids it, as a group with members forbids a reset. */
    CONFLICT,
    DISK_FULL,
    /** Stored data fails its checks. */
    DAMAGED,
    /** The sender's epoch has been superseded. */
    FENCED,
    /** The batch does not follow the last one that the log has from its producer. */
    OUT_OF_SEQUENCE,
    /**
     * The batch is not its producer's first, but the log has nothing from that producer's epoch.
     */
    UNKNOWN_PRODUCER,
    /** Not now; the same request may succeed later. */
    UNAVAILABLE,
    /** This node does not lead the partition. Another may. */
    NOT_LEADER,
    CLOSED,
    /** The request may or may not have taken effect. */
    OUTCOME_UNKNOWN,
    /**
     * The records lie in a cold directory that is out of reach. The request may succeed later, but
     * no failover brings that about, so its sender is told at once.
     */
    COLD_MISSING
  }

  private final Kind kind;

  public Fault(Kind kind, String message) {
    this(kind, message, null);
  }

  public Fault(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause, false, false);
    this.kind = kind;
  }

  /** The fault behind a failed stage. Whatever else went wrong leaves the outcome unknown. */
  public static Fault of(Throwable failure) {
    var cause = unwrap(failure);
    return cause instanceof Fault fault
        ? fault
        : new Fault(Kind.OUTCOME_UNKNOWN, "Unexpected failure: " + cause, cause);
  }

  /** Strips the wrapper that a dependent stage puts around a failure. */
  public static Throwable unwrap(Throwable failure) {
    var cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }

  /** Whether a batch was refused because the log lacks the one before it. */
  public boolean isGap() {
    return kind == Kind.OUT_OF_SEQUENCE || kind == Kind.UNKNOWN_PRODUCER;
  }

  public Kind kind() {
    return kind;
  }
}
