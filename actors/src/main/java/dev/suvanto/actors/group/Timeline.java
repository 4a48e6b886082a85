package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.LongSupplier;

/** When things last happened in a group. Only descriptions use it, and none of it is stored. */
final class Timeline {
  private final LongSupplier nowMs;
  private final Map<PartitionId, Long> movedMs = new HashMap<>();
  private final Map<PartitionId, Long> tenureMs = new HashMap<>();
  private long membersMs;

  Timeline(LongSupplier nowMs) {
    this.nowMs = nowMs;
    membersMs = nowMs.getAsLong();
  }

  /** A recovery replays commits long after they were made. */
  void forgetProgress() {
    movedMs.clear();
  }

  void moved(PartitionId partition) {
    movedMs.put(partition, nowMs.getAsLong());
  }

  /** They were granted, or asked back. */
  void tenuresChanged(List<PartitionId> partitions) {
    long atMs = nowMs.getAsLong();
    partitions.forEach(partition -> tenureMs.put(partition, atMs));
  }

  void membersChanged() {
    membersMs = nowMs.getAsLong();
  }

  void drop(UUID topicId) {
    movedMs.keySet().removeIf(partition -> partition.topicId().equals(topicId));
    tenureMs.keySet().removeIf(partition -> partition.topicId().equals(topicId));
  }

  OptionalLong lastProgressMs(PartitionId partition) {
    Long atMs = movedMs.get(partition);
    return atMs == null ? OptionalLong.empty() : OptionalLong.of(atMs);
  }

  /** Since when the partition has had its present native holder, or its lack of one. */
  long standingSinceMs(PartitionId partition, boolean held) {
    return held ? tenureMs.getOrDefault(partition, membersMs) : membersMs;
  }
}
