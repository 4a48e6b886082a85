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

  void write(E event, DataOutput out) throws IOException;

  E read(DataInput in) throws IOException;
}
