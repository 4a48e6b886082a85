package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/**
 * One member's hold on its group. It sends heartbeats, retries, rejoins and merges commits by
 * itself. Thread-safe, and no call blocks; one thread's calls take effect in order.
 */
public interface Membership {
  /**
   * Stores the next position to read in each partition. It is durable when the stage completes. A
   * later call wins over an earlier one, even if it goes backwards.
   *
   * <p>The stage fails with {@code FENCED} if the member does not own one of the partitions; the
   * others are stored all the same. It fails with {@code OUTCOME_UNKNOWN} if the disk is full or
   * the coordinator does not answer in time. The member then still owns its partitions, and goes on
   * trying to store the positions.
   */
  CompletionStage<Void> commit(Map<PartitionId, LogPosition> positions);

  /**
   * What the member holds now, for {@link Groups#stage}. It covers a partition before {@link
   * MemberEvent.Assigned} is told, and counts until the partition is released or lost.
   */
  Claim claim();

  /**
   * Says that no handler is running for these partitions, and that no more commits will follow. It
   * answers both {@link MemberEvent.Revoke} and {@link MemberEvent.Lost}. Commits made before it
   * are stored before the next owner starts, so there is no need to wait for them.
   */
  void release(Set<PartitionId> partitions);

  /**
   * Notes what the member is doing with a partition, at the cost of one map write. The group's
   * description shows it, and a member that stays on one {@linkplain PartitionActivity.Kind#isWork
   * piece of work} for longer than its deadline is hung.
   */
  void report(PartitionId partition, PartitionActivity activity);

  /**
   * Whether the member may start on more records. It turns false before {@link MemberEvent.Lost}
   * can be told, which matters to a JVM that wakes from a pause with records in its buffers.
   */
  boolean inForce();

  /** Stores the commits made so far, then gives up all partitions at once. No events follow. */
  CompletionStage<Void> leave();

  /** Goes silent, as a dead process would. The partitions move after the session time-out. */
  void abandon();
}
