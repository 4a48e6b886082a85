package dev.suvanto.admin;

import java.util.Optional;

/**
 * One node of the cluster.
 *
 * @param address as {@code host:port}; empty for a lone node, and for one that has been replaced
 * @param stores whether it takes replicas
 * @param draining whether its replicas are to move away. It is empty when {@code replicas} is 0
 * @param voter whether it has a vote on the catalog
 * @param replicas how many partitions it keeps, internal ones too
 * @param leaders how many of those it leads
 */
public record NodeDescription(
    int id,
    Optional<String> address,
    Optional<String> rack,
    State state,
    boolean stores,
    boolean draining,
    boolean voter,
    int replicas,
    int leaders) {

  /** What the cluster knows of a node's process. */
  public enum State {
    UP,
    UNREACHABLE,
    STOPPING
  }
}
