package dev.suvanto.persistence.storage;

import java.io.IOException;

/** There was no room for a write. What was stored before it is unharmed. */
public final class DiskFullException extends IOException {
  private static final long serialVersionUID = 1;

  public DiskFullException(String message) {
    super(message);
  }
}
