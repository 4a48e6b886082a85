package dev.suvanto;

import org.jspecify.annotations.Nullable;

/** Reading cannot go on from a position. Nothing from there on has been committed. */
public final class ReadFailedException extends SuvantoException {
  private static final long serialVersionUID = 1;

  /** Why, for programs. The message says it for people. */
  public enum Reason {
    /** A codec cannot decode the entry. */
    DECODING,
    /** The handler failed at every attempt. */
    HANDLER,
    /** Retention has deleted the position, or it lies past the log's end. */
    OUT_OF_RANGE,
    /** The partition cannot be read: its data is damaged, or its topic is gone. */
    UNREADABLE,
    /** A pipeline's state needs the key in another partition than its writer chose. */
    MISPLACED_KEY
  }

  private final Reason reason;
  private final transient Position position;

  public ReadFailedException(
      Reason reason, Position position, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
    this.position = position;
  }

  public Reason reason() {
    return reason;
  }

  public Position position() {
    return position;
  }
}
