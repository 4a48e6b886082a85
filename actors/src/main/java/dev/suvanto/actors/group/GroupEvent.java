package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.classic.ClassicEvent;
import dev.suvanto.actors.partition.LogPosition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A stored fact about one group. */
sealed interface GroupEvent {
  String group();

  /** Comes first. {@code epoch} is the highest assignment epoch that the group has used. */
  record Created(String group, long epoch) implements GroupEvent {}

  record Deleted(String group) implements GroupEvent {}

  record Joined(String group, MemberId member, String name, List<String> topics)
      implements GroupEvent {}

  /** The member is gone, and its partitions are free. */
  record Left(String group, MemberId member) implements GroupEvent {}

  /** Kept for the description only. */
  record Evicted(String group, GroupStatus.Eviction eviction) implements GroupEvent {}

  record Granted(String group, MemberId member, long epoch, List<PartitionId> partitions)
      implements GroupEvent {}

  /** The owners keep these partitions, and may commit, until they release them. */
  record Revoked(String group, List<PartitionId> partitions) implements GroupEvent {}

  record Released(String group, List<PartitionId> partitions) implements GroupEvent {}

  /** {@code sequence} is that of the owners' commit, and 0 if nobody owns the partitions. */
  record Committed(String group, long sequence, Map<PartitionId, LogPosition> positions)
      implements GroupEvent {}

  /** The topic was deleted, so the group's positions in it mean nothing any more. */
  record TopicDropped(String group, UUID topicId) implements GroupEvent {}

  /** Positions that no owner's sequence goes with, and that may carry text. */
  record Bookmarked(String group, Map<PartitionId, Bookmark> bookmarks) implements GroupEvent {}

  record Staged(String group, Transactor transactor, Map<PartitionId, Bookmark> bookmarks)
      implements GroupEvent {}

  /** The word of a transaction's coordinator, as {@link Groups#settle} has it. */
  record Settled(String group, long producerId, short epoch, boolean commit, int coordinatorEpoch)
      implements GroupEvent {}

  /** These were staged for a transaction that had already ended. */
  record Unstaged(String group, Transactor transactor, List<PartitionId> partitions)
      implements GroupEvent {}

  /** Follows the joining of a member that reads its topics as tasks. */
  record Tasked(String group, MemberId member, TaskSpec tasks) implements GroupEvent {}

  record Forgotten(String group, List<PartitionId> partitions) implements GroupEvent {}

  record Classic(String group, ClassicEvent event) implements GroupEvent {}

  /** All the tasks that the member is a standby for from now on. */
  record StandingBy(String group, MemberId member, Set<TaskId> tasks) implements GroupEvent {}
}
