package dev.suvanto.codec;

import dev.suvanto.SuvantoException;
import org.jspecify.annotations.Nullable;

/**
 * A type, a value or some bytes that a codec cannot handle exactly. Trying again gives the same
 * result.
 */
public final class CodecException extends SuvantoException {
  private static final long serialVersionUID = 1;

  public CodecException(String message) {
    super(message);
  }

  public CodecException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
