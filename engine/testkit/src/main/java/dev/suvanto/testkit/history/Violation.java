package dev.suvanto.testkit.history;

import java.util.List;

/**
 * A promise that a history shows to be broken.
 *
 * @param evidence the few events that show it, in order, as lines of the history's file format
 */
public record Violation(Kind kind, String message, List<String> evidence) {
  /** The promises. */
  public enum Kind {
    /** A stored record was missed by a reader, and nobody has seen it since. */
    LOST_WRITE,
    /** Nobody ever saw an acknowledged record. */
    UNSEEN_WRITE,
    /** One write lies at two positions. */
    DUPLICATE,
    /** Two writes lie at one position. */
    CONFLICT,
    /** A write that was refused, or whose transaction was aborted, was read. */
    REFUSED_WRITE_READ,
    /** A record was read that nobody sent, or not in that form. */
    INVENTED_RECORD,
    /** A producer's writes lie in a partition in another order than they were sent in. */
    REORDERED,
    /** A reader or a group passed over a record that was there. */
    SKIPPED,
    /** A reader or a group went back with nothing to excuse it. */
    WENT_BACK,
    /** A group fell behind a commit that had been acknowledged. */
    LOST_COMMIT,
    /** Two members of a group had one partition at once. */
    TWO_OWNERS,
    /** A reader or a table was left with a value of a key that had been deleted. */
    RESURRECTED,
    /** A table differs from the fold of its topic. */
    WRONG_TABLE,
    /** Part of a transaction was committed, and another part was not. */
    TORN_TRANSACTION,
    /** A committed reader or a table showed a write whose commit nobody had asked for. */
    UNCOMMITTED_READ,
    /** A transactor committed after another had taken its id. */
    ZOMBIE_COMMIT,
    /** A transaction holds a partition's readers up for good. */
    HANGING_TRANSACTION,
    /** A group that transforms a topic committed two outputs for one input, or none. */
    NOT_EXACTLY_ONCE,
    /** With every fault healed, an operation hangs or keeps failing, or a reader stays behind. */
    NO_PROGRESS
  }

  @Override
  public String toString() {
    return kind + ": " + message + "\n  " + String.join("\n  ", evidence);
  }
}
