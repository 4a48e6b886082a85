package dev.suvanto;

/**
 * A table changed faster than a subscriber took the changes, until its buffer was full. The
 * subscription has ended rather than skip any.
 */
public final class FellBehindException extends SuvantoException {
  private static final long serialVersionUID = 1;

  public FellBehindException(String message) {
    super(message);
  }
}
