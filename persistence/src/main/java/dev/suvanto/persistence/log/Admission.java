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
}
