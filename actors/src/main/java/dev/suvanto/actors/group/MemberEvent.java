package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a member is told. Its collections iterate in the same order on every run. */
public sealed interface MemberEvent {
  /**
   * The member now owns these partitions too. Each comes with its committed position, if it has
   * one. The first event after joining is always this one, even if it names no partition.
   */
  record Assigned(Map<PartitionId, Optional<LogPosition>> partitions) implements MemberEvent {}

  /** Finish what is in flight, commit, then {@linkplain Membership#release release}. */
  record Revoke(Set<PartitionId> partitions) implements MemberEvent {}

  /**
   * Stop at once: others may own these already, and commits are refused. {@linkplain
   * Membership#release Release} each when its handler has returned. A member that lost its place in
   * the group rejoins only then, which keeps partitions away from one that is still hung.
   */
  record Lost(Set<PartitionId> partitions, String why) implements MemberEvent {}

  /**
   * All the tasks whose state the member should now follow without running them. One that is
   * promoted is {@link Assigned} before it is left out here.
   */
  record Standby(Set<TaskId> tasks) implements MemberEvent {}

  /** The membership is over and owns nothing. No event follows. */
  record Failed(Fault fault) implements MemberEvent {}
}
