package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.Timeout;
import dev.suvanto.actors.partition.LogPosition;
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

  /** A petition that has one answer. */
  record Request(Petition petition, CompletableFuture<Word> replyTo) implements GroupCommand {}

  /** A Kafka client's call, with the id that it gets if it joins without one. */
  record Call(Petition.Classic petition, String freshId, CompletableFuture<ClassicAnswer> replyTo)
      implements GroupCommand {}

  record Expire(String group, Timeout timeout) implements GroupCommand {}

  /** Asks for everything that is staged. */
  record Survey() implements GroupCommand {}

  /** Drops positions that no transaction will settle, unless they have been staged again. */
  record Abandon(Stagings.Staging staging) implements GroupCommand {}
}
