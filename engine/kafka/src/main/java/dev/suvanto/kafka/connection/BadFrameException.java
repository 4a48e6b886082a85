package dev.suvanto.kafka.connection;

/**
 * What a client sent cannot be answered, so its connection ends. The message repeats none of it.
 */
final class BadFrameException extends RuntimeException {
  private static final long serialVersionUID = 1;

  BadFrameException(String message) {
    super(message, null, false, false);
  }
}
