package dev.suvanto.actors.group.classic;

/** A time that has run out. What it was for may have happened meanwhile. */
public sealed interface Timeout {
  record Session(String memberId) implements Timeout {}

  /** The wait for the joins that end this generation, or else for the syncs that begin it. */
  record Rebalance(int generation, boolean joining) implements Timeout {}
}
