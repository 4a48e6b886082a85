package dev.suvanto.actors.catalog;

import java.util.List;

/**
 * Where one partition lives, by node id.
 *
 * @param leaderEpoch starts at 0, and rises whenever the leader starts or reopens the log
 */
public record PartitionInfo(
    int leader, int leaderEpoch, List<Integer> replicas, List<Integer> inSync) {

  public PartitionInfo {
    replicas = List.copyOf(replicas);
    inSync = List.copyOf(inSync);
  }

  PartitionInfo inNextEpoch() {
    return new PartitionInfo(leader, leaderEpoch + 1, replicas, inSync);
  }
}
