package dev.suvanto;

import org.jspecify.annotations.Nullable;

/** The write may or may not have been stored. Sending it again can store it twice. */
public final class OutcomeUnknownException extends SuvantoException {
  private static final long serialVersionUID = 1;

  public OutcomeUnknownException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
