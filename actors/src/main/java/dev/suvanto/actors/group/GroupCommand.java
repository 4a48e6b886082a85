package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What a coordinator is asked to decide. All that members send is safe to repeat. */
sealed interface GroupCommand {
  /** Catch up with the catalog. */
  record Refresh() implements GroupCommand {}

  sealed interface ByMember extends GroupCommand {
    String group();

    MemberId member();
  }

  record Join(String group, MemberId member, MemberSpec spec) implements ByMember {}

  /** A position, and the assignment epoch in which its sender was granted the partition. */
  record Mark(long epoch, LogPosition position) {}

  /**
   * Stores positions and then releases partitions, in one write.
   *
   * @param sequence rises with each of the member's commits
   * @param releases each with its assignment epoch
   */
  record Commit(
      String group,
      MemberId member,
      long sequence,
      Map<PartitionId, Mark> marks,
      Map<PartitionId, Long> releases)
      implements ByMember {}

  /** With a reason, it is an eviction. */
  record Leave(String group, MemberId member, Optional<String> why) implements ByMember {}

  sealed interface ByAdmin extends GroupCommand {
    CompletableFuture<?> replyTo();
  }

  record Reset(
      String group, Map<PartitionId, LogPosition> positions, CompletableFuture<Boolean> replyTo)
      implements ByAdmin {}

  record Delete(String group, CompletableFuture<Boolean> replyTo) implements ByAdmin {}

  record Describe(String group, CompletableFuture<GroupView> replyTo) implements ByAdmin {}

  record ListGroups(CompletableFuture<List<String>> replyTo) implements ByAdmin {}
}
