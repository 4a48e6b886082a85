package dev.suvanto.server.input;

/**
 * Input that cannot be read as asked. The message names the cause, and the line if there is one.
 */
public final class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED_CHARS = 60;

  BadInputException(String cause) {
    super(cause);
  }

  public BadInputException(long line, String cause) {
    super("line " + line + ": " + cause);
  }

  /** A piece of the input, cut to fit in a message. */
  static String quote(String text) {
    return text.codePointCount(0, text.length()) <= MAX_QUOTED_CHARS
        ? "'" + text + "'"
        : "'" + text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_CHARS)) + "...'";
  }
}
