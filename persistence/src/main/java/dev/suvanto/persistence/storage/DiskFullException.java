package dev.suvanto.persistence.storage;

import java.io.IOException;

/** There was no room for a write. What was stored before it is unharmed. */
public final class DiskFullException extends IOException {
  private static final long serialVersionUID = 1;

  DiskFullException(String message) {
    super(message);
  }

  /** Whether a failed write says that it had no room. */
  public static boolean explains(IOException failure) {
    String message = String.valueOf(failure.getMessage());
    return failure instanceof DiskFullException
        || message.contains("No space left")
        || message.contains("quota exceeded");
  }

  /** The refusal of a write to this file. */
  public static DiskFullException at(String file) {
    return new DiskFullException(
        "The disk is full, so "
            + file
            + " cannot grow. Nothing stored is lost. Writes resume once there is space: free some,"
            + " delete a topic or shorten its retention.");
  }
}
