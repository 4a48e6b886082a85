package dev.suvanto.kafka.group;

import static java.util.Objects.requireNonNull;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicError;
import dev.suvanto.kafka.call.Refusal;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** A coordinator's answers as Kafka's error codes. */
final class GroupErrors {
  private GroupErrors() {}

  static Errors of(ClassicError error) {
    return Errors.valueOf(error.name());
  }

  /** Whatever may pass gets a code on which clients look for the coordinator and try again. */
  static Errors of(Throwable failure) {
    if (!(Fault.unwrap(failure) instanceof Fault fault)) {
      return Refusal.of(failure).error();
    }
    return switch (fault.kind()) {
      case INVALID -> Errors.INVALID_GROUP_ID;
      case NOT_FOUND -> Errors.GROUP_ID_NOT_FOUND;
      case CONFLICT -> Errors.NON_EMPTY_GROUP;
      case FENCED -> Errors.INVALID_PRODUCER_EPOCH;
      case TOO_LARGE -> Errors.MESSAGE_TOO_LARGE;
      case NOT_LEADER, CLOSED -> Errors.NOT_COORDINATOR;
      case UNAVAILABLE, COLD_MISSING, DISK_FULL, OUTCOME_UNKNOWN ->
          Errors.COORDINATOR_NOT_AVAILABLE;
      case DAMAGED, ALREADY_EXISTS, OUT_OF_SEQUENCE, UNKNOWN_PRODUCER ->
          Errors.UNKNOWN_SERVER_ERROR;
    };
  }

  /** Of a call that failed, or else of its verdict. */
  static short code(@Nullable ClassicAnswer answer, @Nullable Throwable failure) {
    return (answer instanceof ClassicAnswer.Verdict verdict
            ? of(verdict.error())
            : of(requireNonNull(failure)))
        .code();
  }
}
