package dev.suvanto.actors.journal;

import dev.suvanto.actors.fault.Fault;
import java.util.List;

/** What became of a round of commands. Each command is part of exactly one outcome. */
public sealed interface Outcome<C, R> {
  /** The round's events are durable. */
  record Decided<C, R>(R result) implements Outcome<C, R> {}

  /**
   * The round took effect wholly or not at all, and only {@code OUTCOME_UNKNOWN} leaves it open
   * which. The next command meets a machine that was recovered from the journal.
   */
  record Failed<C, R>(List<C> commands, Fault fault) implements Outcome<C, R> {}
}
