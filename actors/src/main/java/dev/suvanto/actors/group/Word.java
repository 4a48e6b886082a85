package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a coordinator's desk answers. */
sealed interface Word {
  /** The first word of a desk, or over a new link. What the member sent before may be lost. */
  record Welcome() implements Word {}

  /** The member still had its place when it sent the heartbeat of this time. */
  record Alive(long sentMs) implements Word {}

  /** All that the member holds. Any assignment replaces those before it. */
  record Assigned(Map<PartitionId, Notice.Grant> grants, Set<TaskId> standbys) implements Word {}

  /** A commit is stored, but for the {@code fenced} partitions. */
  record Stored(long sequence, Set<PartitionId> fenced) implements Word {}

  record Gone() implements Word {}

  enum Step {
    JOIN,
    COMMIT,
    LEAVE
  }

  /** The step was not stored, or is not known to have been. */
  record Refused(Step step, Fault fault) implements Word {}

  /** With what each row's holder last said that it was doing, and whom a round awaits. */
  record Described(GroupView view, List<PartitionActivity> activities, List<String> awaited)
      implements Word {}

  record Listed(List<ClassicGroups.Listing> groups) implements Word {}

  record Reached(Positions positions) implements Word {}

  record Located(Map<TaskId, Placement> placements) implements Word {}

  record Classic(ClassicAnswer answer) implements Word {}

  record Forgot(ClassicGroups.Forgetting forgetting) implements Word {}

  record Done() implements Word {}
}
