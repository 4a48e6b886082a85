package dev.suvanto.sql;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * A connector at about one moment.
 *
 * @param kind {@code sink} or {@code capture}
 * @param database its hosts and name
 * @param members how many instances of it run, on all nodes
 * @param lag how far it is behind its source, if that is known; in offsets for a sink
 * @param records how many the instance on the node that was asked has delivered
 * @param problem why it is not simply running
 */
public record ConnectorStatus(
    String name,
    String kind,
    String topic,
    String table,
    String database,
    State state,
    int members,
    OptionalLong lag,
    long records,
    Optional<String> problem) {

  /** What a connector is doing. */
  public enum State {
    STARTING,
    RUNNING,
    /** Part of it is held before a record that failed, and the rest goes on. */
    BLOCKED,
    /** It waits to try its database again. */
    RETRYING,
    /** It was stopped, or has run once. */
    STOPPED,
    FAILED;

    public boolean hasEnded() {
      return this == STOPPED || this == FAILED;
    }
  }
}
