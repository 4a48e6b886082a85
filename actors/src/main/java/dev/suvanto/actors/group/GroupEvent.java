package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import java.util.List;
import java.util.Map;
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
}
