package dev.suvanto.actors.replication;

/**
 * How much of the leader's log a follower holds.
 *
 * @param partitionEpoch the latest that the follower knew. A replica that loses its log raises it,
 *     so nothing that it said before can bring it into the in-sync set
 */
public record Reach(
    int partitionEpoch, long startOffset, long appendedOffset, long durableOffset) {}
