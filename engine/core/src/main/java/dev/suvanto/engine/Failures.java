package dev.suvanto.engine;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.fault.Fault;

/** The one place where the actors' faults become the API's exceptions. */
public final class Failures {
  private Failures() {}

  public static SuvantoException translate(Throwable failure) {
    if (Fault.unwrap(failure) instanceof SuvantoException known) {
      return known;
    }
    var fault = Fault.of(failure);
    return switch (fault.kind()) {
      case INVALID -> refused(Reason.INVALID, fault);
      case TOO_LARGE -> refused(Reason.TOO_LARGE, fault);
      case NOT_FOUND -> refused(Reason.NOT_FOUND, fault);
      case ALREADY_EXISTS -> refused(Reason.ALREADY_EXISTS, fault);
      case CONFLICT, OUT_OF_SEQUENCE, UNKNOWN_PRODUCER -> refused(Reason.CONFLICT, fault);
      case DISK_FULL -> refused(Reason.DISK_FULL, fault);
      case DAMAGED -> refused(Reason.DAMAGED, fault);
      case FENCED -> refused(Reason.FENCED, fault);
      case UNAVAILABLE, NOT_LEADER, COLD_MISSING -> refused(Reason.UNAVAILABLE, fault);
      case CLOSED -> refused(Reason.CLOSED, fault);
      case OUTCOME_UNKNOWN ->
          new OutcomeUnknownException(String.valueOf(fault.getMessage()), fault.getCause());
    };
  }

  /** For a failure that came before a record left: whatever else is unknown, it was not written. */
  public static SuvantoException beforeSending(Throwable failure) {
    var known = translate(failure);
    return known instanceof OutcomeUnknownException
        ? new RefusedException(
            Reason.UNAVAILABLE, "The record was not written. " + known.getMessage(), known)
        : known;
  }

  public static RefusedException closed() {
    return new RefusedException(Reason.CLOSED, "The engine is closed.");
  }

  private static RefusedException refused(Reason reason, Fault fault) {
    return new RefusedException(reason, String.valueOf(fault.getMessage()), fault.getCause());
  }
}
