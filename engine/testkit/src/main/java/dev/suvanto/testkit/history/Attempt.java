package dev.suvanto.testkit.history;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation, with all that its history tells of it. */
final class Attempt {
  final Event.Opening opening;
  final int begunAt;
  int endedAt = Timeline.NEVER;
  Outcome outcome = Outcome.UNKNOWN;

  /** For a write: the transaction that it belongs to. */
  @Nullable Attempt transaction;

  /** For a write: from when a fault may have taken it out of a {@code memory} topic. */
  int exposedAt = Timeline.NEVER;

  /** For a write: the last of the positions at which it was reported, and where a table had it. */
  @Nullable Placement placement;

  boolean inTable;

  /**
   * For a write: where its client was told that it lies, or else where a committed reader saw it.
   */
  @Nullable Placement standing;

  /** For a write: what it is the output for. */
  Event.@Nullable Derived origin;

  /** For a write or a transaction: when a committed reader or a table first showed it. */
  int seenAt = Timeline.NEVER;

  /** For a transaction: when its commit was asked for. */
  int decidingAt = Timeline.NEVER;

  /** For a transaction: whether it wrote to a topic of {@code disk} durability. */
  boolean forced;

  /** For a transaction. */
  List<Attempt> writes = List.of();

  Attempt(Event.Opening opening, int begunAt) {
    this.opening = opening;
    this.begunAt = begunAt;
  }

  Event.Sent sent() {
    return (Event.Sent) opening;
  }

  void add(Attempt write) {
    writes = writes.isEmpty() ? new ArrayList<>() : writes;
    writes.add(write);
    write.transaction = this;
  }

  void seen(int now) {
    seenAt = Math.min(seenAt, now);
    if (transaction != null) {
      transaction.seen(now);
    }
  }

  /** When a transaction first showed itself to be committed. */
  int committedAt() {
    return opening instanceof Event.Began && outcome != Outcome.REFUSED
        ? Math.min(seenAt, promisedAt())
        : Timeline.NEVER;
  }

  boolean isCommitted() {
    return committedAt() != Timeline.NEVER;
  }

  /** When it was refused or aborted. */
  int deniedAt() {
    if (outcome == Outcome.REFUSED) {
      return endedAt;
    }
    return transaction == null ? Timeline.NEVER : transaction.deniedAt();
  }

  /** When its client learned that it stands. */
  int promisedAt() {
    if (outcome != Outcome.OK) {
      return Timeline.NEVER;
    }
    return transaction == null ? endedAt : Math.max(endedAt, transaction.promisedAt());
  }

  @Override
  public String toString() {
    if (opening instanceof Event.Began) {
      return "transaction " + opening.id();
    }
    return (opening instanceof Event.Sent ? "write " : "operation ") + opening.id();
  }
}
