package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides which of a member's positions and releases count. */
final class Commits {
  /** What to store, what to release after that, and what to refuse. */
  record Verdict(
      Map<PartitionId, LogPosition> positions,
      List<PartitionId> releases,
      Set<PartitionId> fenced) {}

  private Commits() {}

  static Verdict decide(GroupState group, GroupCommand.Commit commit) {
    var verdict = new Verdict(new LinkedHashMap<>(), new ArrayList<>(), new LinkedHashSet<>());
    commit.marks().forEach((partition, mark) -> judge(group, commit, partition, mark, verdict));
    commit
        .releases()
        .forEach(
            (partition, epoch) -> {
              if (group.ownership().tenure(partition, commit.member(), epoch).isPresent()) {
                verdict.releases().add(partition);
              }
            });
    return verdict;
  }

  private static void judge(
      GroupState group,
      GroupCommand.Commit commit,
      PartitionId partition,
      GroupCommand.Mark mark,
      Verdict verdict) {
    var tenure = group.ownership().tenure(partition, commit.member(), mark.epoch());
    boolean stored =
        group.offsets().get(partition).equals(Optional.of(mark.position()))
            && group.stagings().waiting().isEmpty();
    if (tenure.isEmpty()) {
      // The repeat of a last commit finds the hold ended by its own release.
      boolean repeat =
          commit.releases().containsKey(partition)
              && group.roster().find(commit.member()).isPresent();
      if (!repeat) {
        verdict.fenced().add(partition);
      }
    } else if (commit.sequence() > tenure.get().sequence() && !stored) {
      // Sequences decide, not offsets: a seek may go backwards.
      verdict.positions().put(partition, mark.position());
    }
  }
}
