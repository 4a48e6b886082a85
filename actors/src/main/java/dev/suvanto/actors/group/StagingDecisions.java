package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Positions in transactions. A refusal is thrown as a {@link Fault}. */
record StagingDecisions(Round round) {
  void resume() {
    if (!all().isEmpty()) {
      round.tell(new Notice.Undecided());
    }
  }

  void survey() {
    round.tell(new Notice.Surveyed(all()));
  }

  void stage(Petition.Stage stage) {
    var group = round.find(stage.group()).map(Group::state);
    var flaw = flawOf(stage, group);
    if (flaw.isPresent()) {
      throw refusal(Fault.Kind.FENCED, stage.group(), stage.transactor(), flaw.get());
    }
    stage(stage.group(), stage.transactor(), Bookmark.bare(stage.positions()));
  }

  /** For a sender whose membership has been checked. */
  void stage(String name, Transactor transactor, Map<PartitionId, Bookmark> bookmarks) {
    var stagings = round.findOrCreate(name).state().stagings();
    if (stagings.fences(transactor)) {
      throw refusal(Fault.Kind.FENCED, name, transactor, "its producer has a later epoch by now");
    }
    if (stagings.waiting().size() >= Stagings.MAX_STAGINGS) {
      var why = Stagings.MAX_STAGINGS + " others wait for their transactions to end";
      throw refusal(Fault.Kind.UNAVAILABLE, name, transactor, why);
    }
    if (!bookmarks.isEmpty()) {
      round.record(new GroupEvent.Staged(name, transactor, bookmarks));
      round.tell(new Notice.Undecided());
    }
  }

  /**
   * It is always written, even to a group that is not there. A coordinator that has been replaced
   * cannot write, and so cannot answer for positions that it has never seen.
   */
  void settle(GroupEvent.Settled verdict) {
    var group = round.find(verdict.group()).orElse(null);
    if (group == null) {
      round.record(new GroupEvent.Deleted(verdict.group()));
    } else if (group.state().stagings().fences(verdict)) {
      throw new Fault(
          Fault.Kind.FENCED,
          "Group '%s' has heard from a later coordinator of producer %d's transactions."
              .formatted(verdict.group(), verdict.producerId()));
    } else {
      round.record(verdict);
      round.touch(group);
    }
  }

  void abandon(Stagings.Staging staging) {
    var group = round.find(staging.group).orElse(null);
    if (group != null) {
      var partitions = group.state().stagings().partitionsOf(staging);
      if (!partitions.isEmpty()) {
        round.record(new GroupEvent.Unstaged(staging.group, staging.transactor, partitions));
        round.touch(group);
      }
    }
  }

  private List<Stagings.Staging> all() {
    return round.groups().stream()
        .flatMap(group -> group.state().stagings().waiting().stream())
        .toList();
  }

  private static Optional<String> flawOf(Petition.Stage stage, Optional<GroupState> group) {
    var member = stage.claim().member().orElse(null);
    if (member == null) {
      return group
          .flatMap(GroupState::anyMemberName)
          .map(name -> "it is no member, and the group has members, such as '" + name + "'");
    }
    for (var partition : stage.positions().keySet()) {
      var epoch = stage.claim().epochs().get(partition);
      if (epoch == null
          || group.flatMap(state -> state.ownership().tenure(partition, member, epoch)).isEmpty()) {
        return Optional.of("its member no longer holds " + partition);
      }
    }
    return Optional.empty();
  }

  private static Fault refusal(Fault.Kind kind, String group, Transactor by, String why) {
    return new Fault(
        kind,
        "Group '%s' took no position from the transaction of '%s': %s. Abort the transaction."
            .formatted(group, by.transactionalId(), why));
  }
}
