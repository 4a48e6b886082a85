package dev.suvanto.actors.group;

import static java.util.Objects.requireNonNull;

import dev.suvanto.actors.catalog.PartitionId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Chooses who keeps copies of each task's state. A task's owner and standbys are all on different
 * nodes. Each owner's copies are spread evenly over the other members, so that when it fails they
 * can take its tasks over, warm, and stay balanced. Within that, copies stay where they are unless
 * moving one evens out the members' loads.
 */
final class Standbys {
  private record Pair(MemberId owner, MemberId standby) {}

  /** One task's copies. */
  private static final class Copies {
    final Tasks.Task task;
    final MemberId owner;
    final List<MemberId> candidates;
    final int wanted;
    final List<MemberId> keepers = new ArrayList<>();

    Copies(Tasks.Task task, MemberId owner) {
      this.task = task;
      this.owner = owner;
      candidates = task.able().stream().filter(id -> nodeOf(id) != nodeOf(owner)).toList();
      wanted =
          (int)
              Math.min(
                  task.standbys(), candidates.stream().map(Standbys::nodeOf).distinct().count());
    }

    boolean isOpenTo(MemberId member) {
      return keepers.size() < wanted
          && keepers.stream().noneMatch(id -> nodeOf(id) == nodeOf(member));
    }
  }

  private final Map<MemberId, Integer> wantedByOwner = new HashMap<>();
  private final Map<MemberId, Integer> loads = new HashMap<>();
  private final Map<Pair, Integer> pairs = new HashMap<>();

  private Standbys() {}

  /** Each member's standby tasks, if it has any, when {@code owners} have their tasks. */
  static Map<MemberId, Set<TaskId>> plan(
      Tasks tasks, Roster roster, Map<PartitionId, MemberId> owners) {
    var all =
        tasks.all().stream()
            .filter(task -> task.standbys() > 0)
            .map(task -> new Copies(task, requireNonNull(owners.get(task.key()))))
            .toList();
    var plan = new Standbys();
    var warm = tasks.copies();
    all.forEach(each -> plan.wantedByOwner.merge(each.owner, each.wanted, Integer::sum));
    all.forEach(
        each ->
            plan.fill(
                each,
                id -> plan.hasRoom(each, id) && roster.standbysOf(id).contains(each.task.id())));
    for (var each : all) {
      var others = new HashSet<>(warm.getOrDefault(each.task.id(), Set.of()));
      tasks.tenureOf(each.task).ifPresent(held -> others.add(held.member()));
      plan.fill(each, id -> plan.hasRoom(each, id) && others.contains(id));
    }
    all.forEach(each -> plan.fill(each, any -> true));
    all.forEach(plan::level);

    var chosen = new HashMap<MemberId, Set<TaskId>>();
    for (var each : all) {
      each.keepers.forEach(
          id -> chosen.computeIfAbsent(id, first -> new LinkedHashSet<>()).add(each.task.id()));
    }
    return chosen;
  }

  private void fill(Copies copies, Predicate<MemberId> allowed) {
    for (var next = best(copies, allowed); next.isPresent(); next = best(copies, allowed)) {
      add(copies, next.get());
    }
  }

  /** Moves each copy that has somewhere to go with at least two fewer. */
  private void level(Copies copies) {
    for (var keeper : List.copyOf(copies.keepers)) {
      copies.keepers.remove(keeper);
      count(copies, keeper, -1);
      add(
          copies,
          best(copies, id -> hasRoom(copies, id) && load(id) < load(keeper)).orElse(keeper));
    }
  }

  private Optional<MemberId> best(Copies copies, Predicate<MemberId> allowed) {
    return copies.candidates.stream()
        .filter(id -> copies.isOpenTo(id) && allowed.test(id))
        .min(
            Comparator.<MemberId>comparingInt(id -> keptFor(copies.owner, id))
                .thenComparingInt(this::load));
  }

  /** Whether the member has less than an even share of the owner's copies. */
  private boolean hasRoom(Copies copies, MemberId member) {
    return (long) keptFor(copies.owner, member) * copies.candidates.size()
        < wantedByOwner.getOrDefault(copies.owner, 0);
  }

  private void add(Copies copies, MemberId member) {
    copies.keepers.add(member);
    count(copies, member, 1);
  }

  private void count(Copies copies, MemberId member, int change) {
    loads.merge(member, change, Integer::sum);
    pairs.merge(new Pair(copies.owner, member), change, Integer::sum);
  }

  private int keptFor(MemberId owner, MemberId member) {
    return pairs.getOrDefault(new Pair(owner, member), 0);
  }

  private int load(MemberId member) {
    return loads.getOrDefault(member, 0);
  }

  private static int nodeOf(MemberId member) {
    return member.session().nodeId();
  }
}
