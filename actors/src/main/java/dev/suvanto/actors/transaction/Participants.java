package dev.suvanto.actors.transaction;

import dev.suvanto.actors.catalog.PartitionId;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.BiConsumer;

/** The partitions that a transaction writes to, and the groups in which it stages positions. */
public record Participants(Set<PartitionId> partitions, Set<String> groups) {
  public static final Participants NONE = new Participants(Set.of(), Set.of());

  /** The copies keep their order, which a seeded run depends on. */
  public Participants {
    partitions = Collections.unmodifiableSet(new LinkedHashSet<>(partitions));
    groups = Collections.unmodifiableSet(new LinkedHashSet<>(groups));
  }

  public boolean isEmpty() {
    return partitions.isEmpty() && groups.isEmpty();
  }

  public boolean includes(Participants others) {
    return partitions.containsAll(others.partitions) && groups.containsAll(others.groups);
  }

  public Participants and(Participants others) {
    return changed(others, Set::addAll, Set::addAll);
  }

  Participants without(Participants others) {
    return changed(others, Set::removeAll, Set::removeAll);
  }

  Participants among(Participants others) {
    return others.includes(this) ? this : changed(others, Set::retainAll, Set::retainAll);
  }

  int size() {
    return partitions.size() + groups.size();
  }

  private Participants changed(
      Participants others,
      BiConsumer<Set<PartitionId>, Set<PartitionId>> changePartitions,
      BiConsumer<Set<String>, Set<String>> changeGroups) {
    var newPartitions = new LinkedHashSet<>(partitions);
    var newGroups = new LinkedHashSet<>(groups);
    changePartitions.accept(newPartitions, others.partitions);
    changeGroups.accept(newGroups, others.groups);
    return new Participants(newPartitions, newGroups);
  }
}
