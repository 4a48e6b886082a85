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
   * @param events told in order, on one of the engine's threads. A bad name comes as {@link
   *     MemberEvent.Failed}.
   */
  Membership join(String group, MemberSpec spec, Address<MemberEvent> events);

  /** Fails with {@code NOT_FOUND} if there is no such group. */
  CompletionStage<GroupStatus> describe(String group);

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
