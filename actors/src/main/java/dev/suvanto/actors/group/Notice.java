package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.Standing;
import dev.suvanto.actors.partition.LogPosition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** What a coordinator makes known once its decisions are durable. */
sealed interface Notice {
  /** A partition in a member's hands, with the position that was committed when this was sent. */
  record Grant(long epoch, boolean revoking, Optional<LogPosition> committed) {}

  /** All that the member holds. Any assignment replaces those before it. */
  record Assignment(MemberId member, Map<PartitionId, Grant> grants, Set<TaskId> standbys)
      implements Notice {}

  /** Answers a commit, all of which is stored but for the {@code fenced} partitions. */
  record Stored(MemberId member, long sequence, Set<PartitionId> fenced) implements Notice {}

  /** The journal holds this member, which has a session's time to be heard from. */
  record Present(String group, MemberId member) implements Notice {}

  record Gone(MemberId member) implements Notice {}

  /** The member cannot join, now or by trying again. */
  record Rejected(MemberId member, Fault why) implements Notice {}

  record Stands(String group, Standing standing) implements Notice {}

  record Replied(CompletableFuture<ClassicAnswer> replyTo, ClassicAnswer answer)
      implements Notice {}

  /** Some positions are staged. */
  record Undecided() implements Notice {}

  record Surveyed(List<Stagings.Staging> stagings) implements Notice {}

  record Answer(CompletableFuture<Word> replyTo, Word word) implements Notice {}

  record Denial(CompletableFuture<Word> replyTo, Fault fault) implements Notice {}
}
