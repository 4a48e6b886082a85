package dev.suvanto.actors.group;

import static java.util.Objects.requireNonNull;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Steers a group towards the assignor's plan, with no rounds. A free partition is granted at once.
 * A held one is revoked, and granted in the write that stores its release. The plan is not stored:
 * it is made again whenever members or topics change, and after a recovery.
 *
 * <p>A task is granted only when all its partitions are free, and none of them has a staged
 * position.
 */
final class Rebalancer {
  private record Layout(UUID topicId, int partitions) {
    static Optional<Layout> of(String topic, CatalogState catalog) {
      return catalog.topic(topic).map(found -> new Layout(found.id(), found.partitions().size()));
    }
  }

  private record Seat(Tasks.Task task, MemberId owner) {}

  private final GroupState group;
  private final Map<String, Optional<Layout>> plannedFor = new HashMap<>();

  /** Released, or held back by a transaction. */
  private final Set<PartitionId> waiting = new LinkedHashSet<>();

  private final Set<MemberId> uninformed = new LinkedHashSet<>();
  private final Map<PartitionId, Seat> plan = new LinkedHashMap<>();
  private Map<MemberId, Set<TaskId>> standbys = Map.of();
  private Map<TaskId, Seat> seats = Map.of();
  private boolean outdated = true;

  Rebalancer(GroupState group) {
    this.group = group;
  }

  void membersChanged() {
    outdated = true;
  }

  /** The member will be sent its assignment. */
  void inform(MemberId member) {
    uninformed.add(member);
  }

  void released(MemberId member, List<PartitionId> partitions) {
    waiting.addAll(partitions);
    inform(member);
  }

  void follow(CatalogState catalog) {
    plannedFor.forEach((topic, layout) -> outdated |= !layout.equals(Layout.of(topic, catalog)));
  }

  /** Moves what can move now, and gives the assignments that members have yet to hear. */
  List<Notice.Assignment> step(CatalogState catalog, Consumer<GroupEvent> record) {
    if (outdated) {
      outdated = false;
      replan(catalog);
      takeBack(catalog, record);
      waiting.addAll(plan.keySet());
    } else if (waiting.isEmpty() && uninformed.isEmpty()) {
      return List.of();
    }
    grant(record);
    if (group.roster().runsTasks()) {
      group.roster().members().forEach(member -> moveStandbys(member.member(), record));
    }
    var assignments =
        uninformed.stream()
            .filter(member -> group.roster().find(member).isPresent())
            .map(group::assignmentOf)
            .toList();
    uninformed.clear();
    return assignments;
  }

  private void replan(CatalogState catalog) {
    plannedFor.clear();
    group.roster().topics().forEach(name -> plannedFor.put(name, Layout.of(name, catalog)));
    var tasks = new Tasks(group, catalog);
    var owners = tasks.plan();
    plan.clear();
    seats = new HashMap<>();
    for (var task : tasks.all()) {
      var seat = new Seat(task, requireNonNull(owners.get(task.key())));
      seats.put(task.id(), seat);
      task.partitions().forEach(partition -> plan.put(partition, seat));
    }
    standbys = Standbys.plan(tasks, group.roster(), owners);
  }

  /** Whether the holder keeps the partition. None of a task stays if part of it is on its way. */
  private boolean stays(PartitionId partition, MemberId holder) {
    var seat = plan.get(partition);
    return seat != null && seat.owner.equals(holder) && isOpenTo(seat);
  }

  /** Whether each of the task's partitions is free, or settled with its planned owner. */
  private boolean isOpenTo(Seat seat) {
    var tenures = group.ownership().tenures();
    for (var partition : seat.task.partitions()) {
      var held = tenures.get(partition);
      if (held != null && (held.revoking() || !held.member().equals(seat.owner))) {
        return false;
      }
    }
    return true;
  }

  private void takeBack(CatalogState catalog, Consumer<GroupEvent> record) {
    var deleted = new ArrayList<PartitionId>();
    var moving = new ArrayList<PartitionId>();
    group
        .ownership()
        .tenures()
        .forEach(
            (partition, held) -> {
              if (catalog.topic(partition.topicId()).isEmpty()) {
                deleted.add(partition);
                inform(held.member());
              } else if (!held.revoking() && !stays(partition, held.member())) {
                moving.add(partition);
                inform(held.member());
              }
            });
    if (!deleted.isEmpty()) {
      record.accept(new GroupEvent.Released(group.name(), deleted));
    }
    if (!moving.isEmpty()) {
      record.accept(new GroupEvent.Revoked(group.name(), moving));
    }
  }

  private void grant(Consumer<GroupEvent> record) {
    var tenures = group.ownership().tenures();
    var undecided = group.stagings().undecided();
    var grants = new LinkedHashMap<MemberId, Set<PartitionId>>();
    var candidates = List.copyOf(waiting);
    waiting.clear();
    for (var partition : candidates) {
      var seat = plan.get(partition);
      if (seat == null || tenures.containsKey(partition) || !isOpenTo(seat)) {
        continue;
      }
      var free =
          seat.task.partitions().stream().filter(each -> !tenures.containsKey(each)).toList();
      if (free.stream().anyMatch(undecided::contains)) {
        waiting.add(partition);
      } else {
        grants.computeIfAbsent(seat.owner, first -> new LinkedHashSet<>()).addAll(free);
      }
    }
    long epoch = group.ownership().epoch() + 1;
    grants.forEach(
        (member, partitions) -> {
          record.accept(
              new GroupEvent.Granted(group.name(), member, epoch, List.copyOf(partitions)));
          inform(member);
        });
  }

  /** A standby that is to be promoted follows until its grant, and an owner from its release. */
  private void moveStandbys(MemberId member, Consumer<GroupEvent> record) {
    var before = group.roster().standbysOf(member);
    var tasks = new LinkedHashSet<>(standbys.getOrDefault(member, Set.of()));
    for (var id : before) {
      var seat = seats.get(id);
      if (seat != null && seat.owner.equals(member)) {
        tasks.add(id);
      }
    }
    var held = group.ownership().heldBy(member);
    tasks.removeIf(
        id -> requireNonNull(seats.get(id)).task.partitions().stream().anyMatch(held::contains));
    if (!tasks.equals(before)) {
      record.accept(new GroupEvent.StandingBy(group.name(), member, tasks));
      inform(member);
    }
  }
}
