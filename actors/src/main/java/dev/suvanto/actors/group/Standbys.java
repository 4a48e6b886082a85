package dev.suvanto.actors.group;

import static java.util.Objects.requireNonNull;

import dev.suvanto.actors.catalog.PartitionId;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Chooses who keeps copies of each task's state. A task's owner and standbys are all on different
 * nodes. Those that have a copy keep it while they are within an even share; the rest go to the
 * least loaded.
 */
final class Standbys {
  private final Map<MemberId, Set<TaskId>> chosen = new HashMap<>();
  private final Map<TaskId, Set<Integer>> nodesUsed = new HashMap<>();

  private Standbys() {}

  /** Each member's standby tasks, if it has any, when {@code owners} have their tasks. */
  static Map<MemberId, Set<TaskId>> plan(Tasks tasks, Map<PartitionId, MemberId> owners) {
    var plan = new Standbys();
    var wanting = tasks.all().stream().filter(task -> task.standbys() > 0).toList();
    if (wanting.isEmpty()) {
      return Map.of();
    }
    var members = new HashSet<MemberId>();
    wanting.forEach(task -> members.addAll(task.able()));
    long otherNodes = members.stream().map(id -> id.session().nodeId()).distinct().count() - 1;
    long total = wanting.stream().mapToLong(task -> Math.min(task.standbys(), otherNodes)).sum();
    long share = (total + members.size() - 1) / members.size();
    var copies = tasks.copies();
    for (var task : wanting) {
      var owner = requireNonNull(owners.get(task.key()));
      plan.nodesOf(task).add(owner.session().nodeId());
      var warm = new LinkedHashSet<>(copies.getOrDefault(task.id(), Set.of()));
      tasks.tenureOf(task).ifPresent(held -> warm.add(held.member()));
      warm.removeIf(member -> !task.able().contains(member) || plan.load(member) >= share);
      plan.fill(task, warm);
    }
    wanting.forEach(task -> plan.fill(task, task.able()));
    return plan.chosen;
  }

  private void fill(Tasks.Task task, Collection<MemberId> candidates) {
    var nodes = nodesOf(task);
    while (nodes.size() <= task.standbys()) {
      var member =
          candidates.stream()
              .filter(id -> !nodes.contains(id.session().nodeId()))
              .min(Comparator.comparingInt(this::load))
              .orElse(null);
      if (member == null) {
        return;
      }
      nodes.add(member.session().nodeId());
      chosen.computeIfAbsent(member, first -> new LinkedHashSet<>()).add(task.id());
    }
  }

  private Set<Integer> nodesOf(Tasks.Task task) {
    return nodesUsed.computeIfAbsent(task.id(), first -> new HashSet<>());
  }

  private int load(MemberId member) {
    return chosen.getOrDefault(member, Set.of()).size();
  }
}
