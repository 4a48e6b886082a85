package dev.suvanto.kafka.call;

import dev.suvanto.actors.fault.Fault;
import org.apache.kafka.common.protocol.Errors;

/** A no in Kafka's terms: the code that a client acts on, and words for the person behind it. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Errors error;
  private final String reason;

  public Refusal(Errors error, String reason) {
    super(reason, null, false, false);
    this.error = error;
    this.reason = reason;
  }

  /**
   * What a failure means for a call about topics or partitions. A call for which a kind of fault
   * means something else translates that kind first.
   */
  public static Refusal of(Throwable failure) {
    var cause = Fault.unwrap(failure);
    if (cause instanceof Refusal refusal) {
      return refusal;
    }
    var reason = String.valueOf(Fault.of(cause).getMessage());
    return new Refusal(
        cause instanceof Fault fault ? errorFor(fault.kind()) : Errors.UNKNOWN_SERVER_ERROR,
        reason);
  }

  private static Errors errorFor(Fault.Kind kind) {
    return switch (kind) {
      case INVALID, CONFLICT -> Errors.INVALID_REQUEST;
      case TOO_LARGE -> Errors.MESSAGE_TOO_LARGE;
      case NOT_FOUND -> Errors.UNKNOWN_TOPIC_OR_PARTITION;
      case ALREADY_EXISTS -> Errors.TOPIC_ALREADY_EXISTS;
      case DISK_FULL, DAMAGED, COLD_MISSING -> Errors.KAFKA_STORAGE_ERROR;
      case FENCED -> Errors.INVALID_PRODUCER_EPOCH;
      case OUT_OF_SEQUENCE -> Errors.OUT_OF_ORDER_SEQUENCE_NUMBER;
      case UNKNOWN_PRODUCER -> Errors.UNKNOWN_PRODUCER_ID;
      case UNAVAILABLE, NOT_LEADER, CLOSED -> Errors.NOT_LEADER_OR_FOLLOWER;
      case OUTCOME_UNKNOWN -> Errors.REQUEST_TIMED_OUT;
    };
  }

  /** The same reason under another code. */
  public Refusal as(Errors other) {
    return new Refusal(other, reason);
  }

  public Errors error() {
    return error;
  }

  public short code() {
    return error.code();
  }

  public String reason() {
    return reason;
  }
}
