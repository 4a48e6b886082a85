package dev.suvanto.actors.group.classic;

/** Where a group is in its round of joining and syncing. */
public enum Phase {
  EMPTY,
  /** Waiting for every member to join again. */
  PREPARING_REBALANCE,
  /** Waiting for the leader's assignment. */
  COMPLETING_REBALANCE,
  STABLE
}
