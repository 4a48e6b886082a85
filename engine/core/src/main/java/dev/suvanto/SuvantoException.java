package dev.suvanto;

import org.jspecify.annotations.Nullable;

/** The root of every failure that Suvanto reports. Its message is written to be shown to people. */
public class SuvantoException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SuvantoException(String message) {
    super(message);
  }

  public SuvantoException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
