package dev.suvanto.actors.transaction;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.stage.Clock;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What a desk has heard of an id's open transaction. None of it is stored, which is what lets a
 * native transaction begin without a write.
 */
final class Opening {
  final long sinceMs;
  final long startedAtMs;
  private final Set<PartitionId> partitions = new LinkedHashSet<>();
  private final Set<String> groups = new LinkedHashSet<>();

  Opening(Clock clock) {
    sinceMs = clock.monotonicMs();
    startedAtMs = clock.nowMs();
  }

  /**
   * Whether it is only presumed. A new coordinator cannot tell whether an enlisted native producer
   * has anything open, and so times it out unless it hears of it.
   */
  boolean isPresumed() {
    return partitions.isEmpty() && groups.isEmpty();
  }

  void add(PartitionId partition) {
    partitions.add(partition);
  }

  void add(String group) {
    groups.add(group);
  }

  void add(Participants more) {
    partitions.addAll(more.partitions());
    groups.addAll(more.groups());
  }

  Participants participants() {
    return new Participants(partitions, groups);
  }
}
