package dev.suvanto.server.api;

import dev.suvanto.HistoryGoneException;
import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.ReadFailedException;
import dev.suvanto.RefusedException;
import dev.suvanto.SuvantoException;
import java.util.concurrent.CompletionException;
import org.slf4j.LoggerFactory;

/**
 * A failure as it travels. It keeps an exception's kind and message, and nothing of its stack.
 *
 * @param reason a {@link RefusedException.Reason} or {@link #GONE} if nothing was changed, else
 *     {@code OUTCOME_UNKNOWN} or {@code FAILED}
 */
public record Problem(String reason, String message) {
  /** The server does not have that producer, cursor or part of a log, or not any more. */
  public static final String GONE = "GONE";

  private static final String OUTCOME_UNKNOWN = "OUTCOME_UNKNOWN";

  /** The body of every answer that is not a success. */
  public record Answer(Problem error) {}

  /** See {@link #GONE}. */
  public static final class GoneException extends SuvantoException {
    private static final long serialVersionUID = 1;

    public GoneException(String message) {
      super(message);
    }
  }

  public static Problem of(Throwable wrapped) {
    Throwable failure = unwrap(wrapped);
    if (!(failure instanceof SuvantoException)) {
      LoggerFactory.getLogger(Problem.class).error("A request failed", failure);
      return new Problem("FAILED", "The server failed unexpectedly. Its log says why.");
    }
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof RefusedException refused) {
      return new Problem(refused.reason().name(), message);
    }
    if (failure instanceof GoneException
        || failure instanceof HistoryGoneException
        || (failure instanceof ReadFailedException read
            && read.reason() == ReadFailedException.Reason.OUT_OF_RANGE)) {
      return new Problem(GONE, message);
    }
    return new Problem(
        failure instanceof OutcomeUnknownException ? OUTCOME_UNKNOWN : "FAILED", message);
  }

  /** What a stage really failed with. */
  public static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? unwrap(cause) : failure;
  }

  /** The last of a chain of causes, whose words name no class. */
  public static Throwable rootOf(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null ? failure : rootOf(cause);
  }

  public SuvantoException toException() {
    for (var known : RefusedException.Reason.values()) {
      if (known.name().equals(reason)) {
        return new RefusedException(known, message);
      }
    }
    return switch (reason) {
      case GONE -> new GoneException(message);
      case OUTCOME_UNKNOWN -> new OutcomeUnknownException(message, null);
      default -> new SuvantoException(message);
    };
  }

  public int status() {
    return switch (reason) {
      case "INVALID" -> 400;
      case "UNAUTHENTICATED" -> 401;
      case "DENIED" -> 403;
      case "NOT_FOUND" -> 404;
      case "ALREADY_EXISTS", "CONFLICT", "FENCED" -> 409;
      case GONE -> 410;
      case "TOO_LARGE" -> 413;
      case "BUFFER_FULL", "UNAVAILABLE", "CLOSED" -> 503;
      case OUTCOME_UNKNOWN -> 504;
      case "DISK_FULL" -> 507;
      default -> 500;
    };
  }
}
