package dev.suvanto;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * How far a subscription has got in one partition.
 *
 * @param nextOffset all before this is finished; empty until the start has been found
 * @param failure present exactly when the state is {@link State#STOPPED}
 */
public record PartitionProgress(
    TopicPartition partition,
    State state,
    OptionalLong nextOffset,
    Optional<ReadFailedException> failure) {

  /** What the subscription is doing with the partition. */
  public enum State {
    READING,
    PAUSED,
    /** Waiting to try a failed entry again. */
    RETRYING,
    /** Held before an entry that failed, until it is resumed or moved by a seek. */
    STOPPED,
    /** Read as far as {@link Reading#stopAtEnd} asks. */
    ENDED
  }
}
