package dev.suvanto.actors.journal;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** All that makes one kind of coordinator. */
public interface Rules<C, E, R> {
  /** A machine to which nothing has happened. */
  Machine<C, E, R> newMachine();

  /** Commands that record no event get rounds of their own, so a full disk does not fail them. */
  boolean onlyReads(C command);

  /**
   * Whether the journal has to be on disk before a round's result is made known. Only a journal
   * with {@code memory} durability has that choice.
   */
  default boolean mustForce(R result) {
    return false;
  }

  void write(E event, DataOutput out) throws IOException;

  E read(DataInput in) throws IOException;
}
