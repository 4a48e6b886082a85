package dev.suvanto.streams.state;

/**
 * A task's local copy of a store could not be read or written. No record is at fault and nothing is
 * lost: the task commits nothing more, and the copy is rebuilt from the changelog.
 */
public final class StateFailedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public StateFailedException(String message, Throwable cause) {
    super(message, cause);
  }
}
