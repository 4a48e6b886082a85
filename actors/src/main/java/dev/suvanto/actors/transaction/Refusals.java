package dev.suvanto.actors.transaction;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;

/** The coordinator's ways of saying no. */
final class Refusals {
  private Refusals() {}

  static Fault fenced(String id) {
    return new Fault(
        Fault.Kind.FENCED,
        "Transactional id '%s' has been taken over by another producer. This one can commit nothing more. Close it."
            .formatted(id));
  }

  static Fault unknown(String id) {
    return new Fault(
        Fault.Kind.NOT_FOUND,
        "Transactional id '%s' is not registered: it was idle for longer than suvanto.transactions.id-expiry. Nothing was committed. Begin again."
            .formatted(id));
  }

  static Fault evicted(Holder holder) {
    return new Fault(
        Fault.Kind.CONFLICT,
        "The transaction of '%s' was aborted by its coordinator: it was open for more than %,d ms, its node was out of reach, or an operator ended it. Nothing was committed. Begin again, or raise the time-out."
            .formatted(holder.id(), holder.terms().timeoutMs()));
  }

  static Fault over(String id) {
    return new Fault(
        Fault.Kind.CONFLICT,
        "The request is for an earlier transaction of '%s', which is over. Nothing was changed."
            .formatted(id));
  }

  static Fault forgotten(String id) {
    return new Fault(
        Fault.Kind.CONFLICT,
        "The transaction of '%s' was aborted, since a power cut took the coordinator's record of the `memory` transactions before it. Begin again."
            .formatted(id));
  }

  static Fault noneOpen(Fault.Kind kind, String id) {
    return new Fault(kind, "'%s' has no open transaction. Nothing was changed.".formatted(id));
  }

  static Fault notOpen(ProducerEpoch producer, PartitionId partition) {
    return new Fault(
        Fault.Kind.FENCED,
        "Producer %d has no transaction open on %s in epoch %d: it has ended, timed out or been fenced. Nothing was written."
            .formatted(producer.producerId(), partition, producer.epoch()));
  }

  static Fault notDurable(String id, Fault cause) {
    boolean lost = cause.kind() == Fault.Kind.CONFLICT || cause.kind() == Fault.Kind.NOT_FOUND;
    return new Fault(
        lost ? Fault.Kind.CONFLICT : Fault.Kind.UNAVAILABLE,
        "The transaction of '%s' was not committed, since its records are not all on disk. %s"
            .formatted(id, cause.getMessage()));
  }

  static Fault busy(String id) {
    return new Fault(
        Fault.Kind.UNAVAILABLE,
        "The last transaction of '%s' is still being completed, so the request was refused. Check that its partitions and groups have leaders, and try again."
            .formatted(id));
  }

  static Fault tooMany(String id, int limit, String what) {
    return new Fault(
        Fault.Kind.TOO_LARGE,
        "The request for '%s' was refused: a coordinator keeps at most %,d %s."
            .formatted(id, limit, what));
  }
}
