package dev.suvanto.persistence.batch;

/** The bytes are not a whole, well-formed batch. */
public final class CorruptBatchException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CorruptBatchException(String message) {
    super(message);
  }

  CorruptBatchException(String message, Throwable cause) {
    super(message, cause);
  }
}
