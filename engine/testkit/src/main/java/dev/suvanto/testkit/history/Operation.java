package dev.suvanto.testkit.history;

import dev.suvanto.RefusedException;
import dev.suvanto.actors.fault.Fault;

/** Something that a client has asked for, and that is to be ended once. Thread-safe. */
public sealed class Operation permits Write, Lookup, Claim, Unit {
  final History history;
  private final long id;

  Operation(History history, long id) {
    this.history = history;
    this.id = id;
  }

  /** Unique in its history, and never 0. */
  public final long id() {
    return id;
  }

  /** Ends it. A write ends well by {@link Write#ok}, and a lookup by {@link Lookup#ok}. */
  public final void end(Outcome outcome) {
    history.add(at -> new Event.Ended(at, id, outcome));
  }

  /** Ends it as refused if the cause is a {@link RefusedException}, and otherwise as unknown. */
  public final void failed(Throwable cause) {
    end(Fault.unwrap(cause) instanceof RefusedException ? Outcome.REFUSED : Outcome.UNKNOWN);
  }
}
