package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reading, resetting and deleting groups. A refusal is thrown as a {@link Fault}. */
record AdminDecisions(Round round) {
  Word read(Petition.Reading petition) {
    if (petition instanceof Petition.Describe describe) {
      return new Word.Described(
          GroupView.of(existing(describe.group()), round.catalog), List.of(), List.of());
    } else if (petition instanceof Petition.ReadPositions read) {
      var group = round.find(read.group()).map(Group::state);
      return new Word.Reached(group.map(this::positions).orElse(new Positions(Map.of(), Set.of())));
    } else if (petition instanceof Petition.Locate locate) {
      var group = round.find(locate.group()).map(Group::state);
      return new Word.Located(
          group.map(state -> new Tasks(state, round.catalog).placements()).orElse(Map.of()));
    }
    return new Word.Listed(
        round.groups().stream().map(group -> ClassicViews.listing(group.state())).toList());
  }

  void reset(String name, Map<PartitionId, LogPosition> positions) {
    round
        .find(name)
        .ifPresentOrElse(
            group -> requireUnused(group.state(), "reset"), () -> requireNativeName(name));
    positions.forEach((partition, position) -> requireValid(name, partition, position));
    round.findOrCreate(name);
    round.record(new GroupEvent.Committed(name, 0, positions));
  }

  void delete(String name) {
    requireUnused(existing(name), "deleted");
    round.record(new GroupEvent.Deleted(name));
  }

  private static void requireNativeName(String name) {
    var flaw = GroupNames.checkNative(name);
    if (flaw.isPresent()) {
      throw flaw.get();
    }
  }

  private Positions positions(GroupState group) {
    var committed = group.offsets().copy();
    committed.keySet().removeIf(partition -> !round.exists(partition));
    return new Positions(committed, group.stagings().undecided());
  }

  private void requireValid(String name, PartitionId partition, LogPosition position) {
    if (!round.exists(partition)) {
      throw new Fault(
          Fault.Kind.NOT_FOUND,
          "Group '%s' was not reset: partition %s does not exist.".formatted(name, partition));
    }
    if (position.offset() < 0 && !position.equals(LogPosition.OLDEST)) {
      throw new Fault(
          Fault.Kind.INVALID,
          "Group '%s' was not reset: offset %d of %s is negative."
              .formatted(name, position.offset(), partition));
    }
  }

  private static void requireUnused(GroupState group, String done) {
    var member = group.anyMemberName();
    if (member.isPresent()) {
      throw new Fault(
          Fault.Kind.CONFLICT,
          "Group '%s' was not %s: it has members, such as '%s'. Stop them first."
              .formatted(group.name(), done, member.get()));
    }
    var staged = group.stagings().waiting();
    if (!staged.isEmpty()) {
      throw new Fault(
          Fault.Kind.CONFLICT,
          "Group '%s' was not %s: the open transaction of '%s' has positions in it. Try again when that has ended or timed out."
              .formatted(group.name(), done, staged.get(0).transactor.transactionalId()));
    }
  }

  private GroupState existing(String name) {
    return round
        .find(name)
        .orElseThrow(
            () ->
                new Fault(
                    Fault.Kind.NOT_FOUND,
                    "Group '%s' does not exist. Check the name against the list of groups."
                        .formatted(name)))
        .state();
  }
}
