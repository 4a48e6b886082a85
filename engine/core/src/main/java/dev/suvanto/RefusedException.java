package dev.suvanto;

import org.jspecify.annotations.Nullable;

/** The request was turned down: nothing was written or changed, so repeating it is safe. */
public final class RefusedException extends SuvantoException {
  private static final long serialVersionUID = 1;

  /** Why, for programs. The message says it for people. */
  public enum Reason {
    /** A bad name, setting or argument, or a key or value that its codec cannot encode. */
    INVALID,
    /** The record is over its topic's {@code max.message.bytes}. */
    TOO_LARGE,
    /** The topic, partition or group does not exist. */
    NOT_FOUND,
    ALREADY_EXISTS,
    /** The present state forbids it, as a locked directory forbids a second engine. */
    CONFLICT,
    /** Unacknowledged records fill the send buffer. See {@link Topic#whenWritable}. */
    BUFFER_FULL,
    DISK_FULL,
    /** Stored data fails its checks. The message names the file and the offset. */
    DAMAGED,
    /** A successor has taken over from the caller. */
    FENCED,
    /** A listener's caller has not shown who it is. */
    UNAUTHENTICATED,
    /** The access rules do not let a listener's caller do this. */
    DENIED,
    /** Not now; the same request may succeed later. */
    UNAVAILABLE,
    /** The engine has been closed. */
    CLOSED
  }

  private final Reason reason;

  public RefusedException(Reason reason, String message) {
    this(reason, message, null);
  }

  public RefusedException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
