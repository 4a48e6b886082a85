package dev.suvanto.persistence.storage;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The cold directory cannot be reached, or has failed. That says nothing against the data in it, so
 * nothing may be given up or repaired for this reason: the same call can work later.
 */
public final class ColdUnavailableException extends IOException {
  private static final long serialVersionUID = 1;

  /** {@code why} is a sentence without its subject and full stop, such as "it is empty". */
  public ColdUnavailableException(String directory, String why, @Nullable Throwable cause) {
    super(
        "The cold directory %s cannot be used: %s. Nothing is lost or changed, but the records in it cannot be read until it is back. Check its mount."
            .formatted(directory, why),
        cause);
  }
}
