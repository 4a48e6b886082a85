package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A group at about one moment.
 *
 * @param members in the order in which they joined
 * @param partitions every partition of each topic that the group reads or has a position in, by
 *     topic name and then index
 * @param evictions the latest members that lost their place against their will, oldest first
 */
public record GroupStatus(
    String name, List<Member> members, List<Progress> partitions, List<Eviction> evictions) {

  /** A member, whose {@code id} is unique and whose {@code name} is the one it gave. */
  public record Member(String id, String name, List<String> topics, List<PartitionId> partitions) {}

  /**
   * How far the group has got in one partition.
   *
   * @param endOffset the stable offset; absent, like the lag, if the partition cannot be reached
   * @param lag offsets between the committed position, or else the oldest record, and the end; 0 if
   *     only markers and aborted records lie there
   * @param stagedBy the id of an open transaction that has staged a position here
   */
  public record Progress(
      String topic,
      PartitionId partition,
      Optional<LogPosition> committed,
      OptionalLong endOffset,
      OptionalLong lag,
      Optional<Owner> owner,
      Optional<String> stagedBy) {}

  /**
   * The member that holds a partition.
   *
   * @param revoking whether it has been asked to hand the partition over
   */
  public record Owner(
      String memberId, String memberName, boolean revoking, PartitionActivity activity) {}

  /** Why a member lost its partitions, and when by the engine's clock. */
  public record Eviction(String memberId, String memberName, long atMs, String why) {}
}
