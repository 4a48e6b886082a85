package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.classic.ClassicCall;
import dev.suvanto.actors.group.classic.Identity;
import dev.suvanto.actors.partition.LogPosition;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a coordinator's desk is asked, from any node. */
sealed interface Petition {
  /** Whether it changes nothing, and so is answered even on a full disk. */
  default boolean onlyReads() {
    return this instanceof Reading;
  }

  /** The group that it is about, which decides the desk. */
  sealed interface OfGroup extends Petition {
    String group();
  }

  /** Is answered for as long as the member stays, and repeated whenever its way there breaks. */
  record Attend(String group, MemberId member, MemberSpec spec) implements OfGroup {}

  /**
   * Like {@link Submit}, it is answered through the member's {@link Attend}.
   *
   * @param sentMs by the member's {@link Lease}
   * @param activities all but the idle ones
   */
  record Heartbeat(
      String group, MemberId member, long sentMs, Map<PartitionId, PartitionActivity> activities)
      implements OfGroup {}

  /** A commit or a leaving. */
  record Submit(GroupCommand.ByMember command) implements OfGroup {
    @Override
    public String group() {
      return command.group();
    }
  }

  sealed interface Reading extends Petition {}

  record Describe(String group) implements OfGroup, Reading {}

  record ReadPositions(String group) implements OfGroup, Reading {}

  record Locate(String group) implements OfGroup, Reading {}

  record Stage(Tenures claim, Transactor transactor, Map<PartitionId, LogPosition> positions)
      implements OfGroup {
    @Override
    public String group() {
      return claim.group();
    }
  }

  record Settle(GroupEvent.Settled verdict) implements OfGroup {
    @Override
    public String group() {
      return verdict.group();
    }
  }

  record Reset(String group, Map<PartitionId, LogPosition> positions) implements OfGroup {}

  record Classic(String group, ClassicCall call) implements OfGroup {
    @Override
    public boolean onlyReads() {
      return call instanceof ClassicCall.Heartbeat || call instanceof ClassicCall.Describe;
    }
  }

  record ClassicCommit(
      String group,
      Identity identity,
      int generation,
      Optional<Transactor> transactor,
      Map<PartitionId, Bookmark> bookmarks)
      implements OfGroup {}

  record Forget(String group, List<PartitionId> partitions) implements OfGroup {}

  record Delete(String group) implements OfGroup {}

  record ListGroups() implements Reading {}
}
