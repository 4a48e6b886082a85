package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The tasks that a member can run. If an earlier member defines a set's name or topics in another
 * way, this member gets none of that set until that one has left.
 *
 * @param sets no two of them share a name or a topic
 * @param warm those whose state the member has a copy of as it joins
 */
public record TaskSpec(List<TaskSet> sets, Set<TaskId> warm) {
  public TaskSpec {
    sets = List.copyOf(sets);
    warm = Collections.unmodifiableSet(new LinkedHashSet<>(warm));
  }

  /** The task that reads a partition, which must be of one of the sets' topics. */
  public TaskId taskOf(PartitionId partition) {
    var set = sets.stream().filter(each -> each.topics().contains(partition.topic())).findAny();
    return new TaskId(set.orElseThrow().name(), partition.index());
  }

  List<String> topics() {
    return sets.stream().flatMap(set -> set.topics().stream()).toList();
  }
}
