package dev.suvanto.testkit;

/**
 * What a {@link SimulatedCluster} counts. A test of failover in which none happened shows nothing.
 */
public enum ClusterEvent {
  /** A partition went to another leader. */
  LEADER_CHANGED,
  /** A partition had no leader, since no replica that was up was known to hold all of it. */
  LEADERLESS,
  /** No replica was known to be whole, so an election had to compare their logs. */
  LOGS_COMPARED,
  /** A replica left the in-sync set while its node was up. */
  FELL_BEHIND,
  CAUGHT_UP,
  /** A follower was told to cut its log back to where it parts from the leader's. */
  TRUNCATION,
  /** A follower was sent a snapshot to replace its log. */
  SNAPSHOT_SENT,
  REPLICA_ADDED,
  REPLICA_REMOVED,
  NODE_UNREACHABLE,
  /** A node gained or lost its vote on the catalog. */
  VOTE_MOVED,
  NODE_DRAINING,
  NODE_PAUSED,
  NODE_WIPED,
  /** A lone node became the first of a cluster. */
  GROWN_FROM_ONE,
  REPLICA_DAMAGED
}
