package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Address;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/**
 * The way to any group's coordinator. Thread-safe, and no call blocks. Stages complete on one of
 * the engine's threads and fail with a {@link Fault}. Calls made before the node has started wait
 * for it.
 */
public interface Groups {
  /**
   * Adds a member to a group, which is created if it is new.
   *
   * @param events told in order, on one of the engine's threads. A bad name, or a group that has
   *     Kafka members, comes as {@link MemberEvent.Failed}.
   */
  Membership join(String group, MemberSpec spec, Address<MemberEvent> events);

  /**
   * Durably sets positions aside until their transaction is {@linkplain #settle settled}. Until
   * then no other member is given their partitions. A position that is committed or staged later
   * wins over them, whichever is settled first. Wait for one call before making the next for the
   * same transaction, since a call is repeated across a failover.
   *
   * <p>It stages all or none, and fails with {@code FENCED} if the claim does not hold for one of
   * the partitions, or if a later epoch of the producer has been settled here.
   */
  CompletionStage<Void> stage(
      Claim claim, Transactor transactor, Map<PartitionId, LogPosition> positions);

  /**
   * Durably commits or drops what the producer staged in exactly this epoch, and drops what it
   * staged in earlier ones. Safe to repeat. Fails with {@code FENCED} if a transaction coordinator
   * with a later epoch has settled for this producer here.
   */
  CompletionStage<Void> settle(
      String group, long producerId, short epoch, boolean commit, int coordinatorEpoch);

  /** The group's positions, of which a group that does not exist has none. */
  CompletionStage<Positions> positions(String group);

  /** Where each of the group's tasks is. A group without members has none. */
  CompletionStage<Map<TaskId, Placement>> placements(String group);

  /** Fails with {@code NOT_FOUND} if there is no such group. */
  CompletionStage<GroupStatus> describe(String group);

  /** Every group, sorted by name. A log that several of them read is asked once. */
  CompletionStage<List<GroupStatus>> describeAll();

  /** The calls of Kafka's clients. */
  ClassicGroups classic();

  /** The names of all groups, sorted. */
  CompletionStage<List<String>> list();

  /** Durably forgets a group and its positions. Fails with {@code CONFLICT} if it has members. */
  CompletionStage<Void> delete(String group);

  /**
   * Durably sets positions, leaving the others as they are, and creates the group if it is new.
   * Fails with {@code CONFLICT} if it has members.
   */
  CompletionStage<Void> reset(String group, Map<PartitionId, LogPosition> positions);
}
