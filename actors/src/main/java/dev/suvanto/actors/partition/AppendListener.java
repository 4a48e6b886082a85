package dev.suvanto.actors.partition;

import dev.suvanto.actors.fault.Fault;

/** Hears what becomes of one batch, on the partition's thread: it must not block or throw. */
public interface AppendListener {
  /** The batch has its place in the log, so its successor may follow. Not yet a promise. */
  default void taken() {}

  /** The batch is as durable as its topic asks. A duplicate is given its first offset again. */
  void stored(long baseOffset, int leaderEpoch);

  void failed(Fault fault);
}
