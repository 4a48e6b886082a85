package dev.suvanto.admin;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A group at about one moment.
 *
 * @param at the engine's time, from which the age of every other time follows
 * @param members in the order in which they joined
 * @param partitions every partition of each topic that the group reads or has a position in, by
 *     topic name and then index
 * @param evictions the latest members that lost their place against their will, oldest first
 */
public record GroupDescription(
    String name,
    Instant at,
    List<Member> members,
    List<Partition> partitions,
    List<Eviction> evictions) {

  public GroupDescription {
    members = List.copyOf(members);
    partitions = List.copyOf(partitions);
    evictions = List.copyOf(evictions);
  }

  /** A member, whose {@code id} is unique and whose {@code name} is the one it gave. */
  public record Member(String id, String name, List<String> topics, int partitionCount) {
    public Member {
      topics = List.copyOf(topics);
    }
  }

  /**
   * How far the group has got in one partition.
   *
   * @param owner the id of the member that holds it
   * @param committedOffset the next offset to handle; absent until the first commit
   * @param endOffset absent, like the lag, if the partition cannot be reached
   * @param lag offsets between the committed one, or else the oldest record, and the end; 0 if only
   *     markers and aborted records lie there
   * @param lastProgress when the committed offset last changed. This is not stored, so it is absent
   *     from the coordinator's start or failover until the next change
   * @param stuck whether it needs attention: its state does not pass by itself, or has lasted for
   *     {@code suvanto.group.stuck-after}
   * @param atOffset the record that the state is about, if there is one
   * @param since when the state began, if that is known
   * @param waitingOn the state in words, with its cause and its remedy. It may quote users' text
   */
  public record Partition(
      String topic,
      int index,
      Optional<String> owner,
      OptionalLong committedOffset,
      OptionalLong endOffset,
      OptionalLong lag,
      Optional<Instant> lastProgress,
      State state,
      boolean stuck,
      OptionalLong atOffset,
      Optional<Instant> since,
      String waitingOn) {}

  /** What a partition is waiting on, from the harmless to the grave. */
  public enum State {
    /** New records. */
    CAUGHT_UP,
    /** Its owner's next commit. Little more is ever known of a Kafka client. */
    READING,
    /** A handler, or a stream that has been given a record and has not finished it. */
    HANDLING,
    /** An actor that has not acknowledged its batch. */
    UNACKNOWLEDGED,
    /** A stream that is not asking for records. */
    NO_DEMAND,
    /** A commit by hand of records that have been handled. */
    UNCOMMITTED,
    /** A pipeline's task that is rebuilding its state. */
    RESTORING,
    /** The application, which has paused it. */
    PAUSED,
    /** Its old owner, or the members that a round of Kafka's protocol is waiting for. */
    HAND_OVER,
    /** An open transaction in the partition, which committed readers cannot pass. */
    OPEN_TRANSACTION,
    /** The outcome of a transaction that has staged a position here. */
    STAGED_POSITION,
    /** A member that reads its topic. */
    NO_MEMBER,
    /** Another attempt at a record that has failed. */
    RETRYING,
    /** An owner that has stopped sending heartbeats. */
    SILENT_MEMBER,
    /** Replicas, without which no record is acknowledged. */
    TOO_FEW_REPLICAS,
    /** A leader for the partition. */
    NO_LEADER,
    /** The repair of a log that its leader cannot read. */
    UNREADABLE,
    /** A reset, since retention has deleted records that the group had not read. */
    POSITION_LOST,
    /** The application, since its owner has given up on a record. */
    STOPPED
  }

  /** Why a member lost its partitions, and when by the engine's clock. */
  public record Eviction(String memberId, String memberName, Instant at, String why) {}

  /** The lag of all the partitions that could be reached. */
  public long lag() {
    return partitions.stream().flatMapToLong(p -> p.lag().stream()).sum();
  }

  /** The partition to look at first: a stuck one, then the gravest state, then the most lag. */
  public Optional<Partition> worst() {
    return partitions.stream()
        .max(
            Comparator.comparing(Partition::stuck)
                .thenComparing(Partition::state)
                .thenComparingLong(partition -> partition.lag().orElse(0)));
  }

  public GroupSummary summary() {
    return new GroupSummary(
        name,
        at,
        members.size(),
        partitions.size(),
        lag(),
        (int) partitions.stream().filter(Partition::stuck).count(),
        partitions.stream().flatMap(p -> p.lastProgress().stream()).max(Comparator.naturalOrder()),
        worst());
  }
}
