package dev.suvanto.testkit.history;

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

  Attempt(Event.Opening opening, int begunAt) {
    this.opening = opening;
    this.begunAt = begunAt;
  }

  Event.Sent sent() {
    return (Event.Sent) opening;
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
    return (opening instanceof Event.Sent ? "write " : "operation ") + opening.id();
  }
}
