package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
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
 * @param awaited the names of the Kafka members that a round is waiting for
 */
public record GroupStatus(
    String name,
    List<Member> members,
    List<Progress> partitions,
    List<Eviction> evictions,
    List<String> awaited) {

  /** A member, whose {@code id} is unique and whose {@code name} is the one it gave. */
  public record Member(String id, String name, List<String> topics, List<PartitionId> partitions) {}

  /**
   * How far the group has got in one partition.
   *
   * @param stagedBy the id of an open transaction that has staged a position here
   * @param lastProgressMs when the position last changed, if this coordinator saw that
   * @param standingSinceMs when it got or lost its owner, or that was asked to hand it over. It is
   *     no earlier than the coordinator's start
   */
  public record Progress(
      PartitionId partition,
      Backlog backlog,
      Optional<Owner> owner,
      Optional<String> stagedBy,
      OptionalLong lastProgressMs,
      long standingSinceMs) {

    public String topic() {
      return partition.topic();
    }

    public Optional<LogPosition> committed() {
      return backlog.committed();
    }

    /** The stable offset; absent, like the lag, if the partition cannot be reached. */
    public OptionalLong endOffset() {
      return backlog.log().stream().mapToLong(PartitionStatus::stableOffset).findAny();
    }

    public OptionalLong lag() {
      return backlog.lag();
    }
  }

  /**
   * What lies beyond a group's position.
   *
   * @param log absent, like the lag, if the partition cannot be reached
   * @param fault why not, or why the next record cannot be read
   * @param lag offsets between the committed position, or else the oldest record, and the stable
   *     one; 0 if only markers and aborted records lie there
   * @param nextTimestampMs the latest in the first unread batch, if that was looked at
   */
  public record Backlog(
      Optional<LogPosition> committed,
      Optional<PartitionStatus> log,
      Optional<Fault> fault,
      OptionalLong lag,
      OptionalLong nextTimestampMs) {}

  /**
   * The member that holds a partition.
   *
   * @param revoking whether it has been asked to hand the partition over
   */
  public record Owner(
      String memberId,
      String memberName,
      boolean kafkaClient,
      boolean revoking,
      PartitionActivity activity) {}

  /** Why a member lost its partitions, and when by the engine's clock. */
  public record Eviction(String memberId, String memberName, long atMs, String why) {}
}
