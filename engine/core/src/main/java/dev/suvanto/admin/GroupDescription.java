package dev.suvanto.admin;

import java.time.Instant;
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
public record GroupDescription(
    String name, List<Member> members, List<Partition> partitions, List<Eviction> evictions) {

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
   * @param waitingOn the state in words, with its offset, time or cause
   */
  public record Partition(
      String topic,
      int index,
      Optional<String> owner,
      OptionalLong committedOffset,
      OptionalLong endOffset,
      OptionalLong lag,
      State state,
      String waitingOn) {}

  /** What is happening to a partition. */
  public enum State {
    /** No member holds it. */
    UNASSIGNED,
    /** Its owner waits for records. */
    IDLE,
    HANDLING,
    PAUSED,
    /** Its owner has given up on a record. */
    STOPPED
  }

  /** Why a member lost its partitions, and when by the engine's clock. */
  public record Eviction(String memberId, String memberName, Instant at, String why) {}

  /** The lag of all the partitions that could be reached. */
  public long lag() {
    return partitions.stream().flatMapToLong(p -> p.lag().stream()).sum();
  }
}
