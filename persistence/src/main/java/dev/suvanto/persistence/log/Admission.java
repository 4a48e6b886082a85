package dev.suvanto.persistence.log;

/** Where a batch stands among its producer's writes to one log. */
public sealed interface Admission {
  /** The batch may be appended. */
  record Next() implements Admission {}

  /** The log already took this batch, at this offset. It need not be durable yet. */
  record Duplicate(long baseOffset) implements Admission {}

  /** The producer has since written in a later epoch. */
  record Fenced(short currentEpoch) implements Admission {}

  /** The batch is neither the next one nor a recent one. An unknown producer is expected at 0. */
  record OutOfSequence(int expectedSequence) implements Admission {}

  /** The batch is the next one, and would begin a transaction. */
  record Begins() implements Admission {}

  /** The batch has no place in the transaction that its producer has open, which must end first. */
  record Unfinished(OpenTransaction transaction) implements Admission {}

  /** The marker would change nothing: the log has it already, or has gone on to a later epoch. */
  record Spent() implements Admission {}

  /** A later coordinator has written a marker for this producer. */
  record Deposed() implements Admission {}
}
