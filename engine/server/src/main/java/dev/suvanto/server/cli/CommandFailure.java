package dev.suvanto.server.cli;

import dev.suvanto.SuvantoException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletionException;

/** Ends a command with status 1. The message is all that the user sees. */
final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  CommandFailure(String message) {
    super(message);
  }

  /** Any failure in words for the user. */
  static String explain(Throwable failure) {
    Throwable cause = failure.getCause();
    if (cause != null
        && (failure instanceof CompletionException || failure instanceof UncheckedIOException)) {
      return explain(cause);
    }
    if (failure instanceof NoSuchFileException missing) {
      return missing.getFile() + " does not exist.";
    }
    if (failure instanceof AccessDeniedException denied) {
      return "Permission to use " + denied.getFile() + " is denied.";
    }
    if (failure instanceof OutOfMemoryError) {
      return "Out of memory. Give the JVM more, as with JAVA_OPTS=-Xmx8g.";
    }
    boolean forPeople = failure instanceof CommandFailure || failure instanceof SuvantoException;
    String message = failure.getMessage();
    return forPeople && message != null ? message : failure.toString();
  }
}
