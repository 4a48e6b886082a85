package dev.suvanto.mirror;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * A mirror, or one instance of it, at about one moment.
 *
 * @param partitions how many it is copying
 * @param lag the source's offsets that it has yet to pass; known while it copies
 * @param records how many the instance on the node that was asked has committed
 * @param problem why it is retrying, or has failed
 */
public record MirrorStatus(
    String name,
    String from,
    State state,
    int partitions,
    OptionalLong lag,
    long records,
    Optional<String> problem) {
  /** What an instance is doing. */
  public enum State {
    STARTING,
    RUNNING,
    /** Another instance copies. */
    STANDBY,
    /** It waits to try again. */
    RETRYING,
    /** It was stopped, or has run once. */
    STOPPED,
    FAILED;

    public boolean hasEnded() {
      return this == STOPPED || this == FAILED;
    }
  }
}
