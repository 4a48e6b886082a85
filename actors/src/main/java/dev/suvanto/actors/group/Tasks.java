package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A group's units of assignment at one moment. A topic that a plain member reads is a set of its
 * own, so there is one way to plan. The assignor knows a task by its <i>key</i>: the partition with
 * its index in the set's first topic, even if that topic has fewer.
 */
final class Tasks {
  /** One task, with the members that could run it. */
  record Task(
      TaskId id, PartitionId key, List<PartitionId> partitions, int standbys, Set<MemberId> able) {}

  private record Offer(TaskSet set, Set<MemberId> able) {}

  private final GroupState group;
  private final CatalogState catalog;
  private final Set<String> takenTopics = new HashSet<>();
  private final Map<String, Offer> offers = new LinkedHashMap<>();
  private final Map<MemberId, List<String>> subscriptions = new LinkedHashMap<>();
  private final Map<String, List<PartitionId>> keys = new HashMap<>();
  private final Map<TaskId, Task> tasks = new LinkedHashMap<>();

  Tasks(GroupState group, CatalogState catalog) {
    this.group = group;
    this.catalog = catalog;
    for (var member : group.roster().members()) {
      var firstTopics = new ArrayList<String>();
      for (var set : setsOf(member)) {
        if (accept(set, member.member())) {
          firstTopics.add(set.topics().get(0));
        }
      }
      subscriptions.put(member.member(), firstTopics);
    }
    offers.values().forEach(this::layOut);
  }

  Collection<Task> all() {
    return tasks.values();
  }

  /** Who should own each task, by its key. */
  Map<PartitionId, MemberId> plan() {
    var holders = new HashMap<PartitionId, MemberId>();
    for (var task : all()) {
      tenureOf(task)
          .filter(held -> !held.revoking())
          .ifPresent(held -> holders.put(task.key, held.member()));
    }
    return Assignor.assign(
        subscriptions, keys, holders, group.roster().runsTasks() ? preferences() : List.of());
  }

  Optional<Ownership.Tenure> tenureOf(Task task) {
    var tenures = group.ownership().tenures();
    return task.partitions.stream().map(tenures::get).filter(Objects::nonNull).findFirst();
  }

  /** The members that have a copy of each task's state, or had one lately. */
  Map<TaskId, Set<MemberId>> copies() {
    var copies = new HashMap<TaskId, Set<MemberId>>();
    var roster = group.roster();
    for (var joined : roster.members()) {
      var member = joined.member();
      var warm = roster.tasksOf(member).map(TaskSpec::warm).orElse(Set.of());
      Stream.concat(roster.standbysOf(member).stream(), warm.stream())
          .forEach(id -> copies.computeIfAbsent(id, first -> new LinkedHashSet<>()).add(member));
    }
    return copies;
  }

  /** Leaves out members from before a restart, as a description does. */
  Map<TaskId, Placement> placements() {
    var placements = new LinkedHashMap<TaskId, Placement>();
    for (var task : all()) {
      var owner = tenureOf(task).flatMap(held -> hostOf(held.member()));
      placements.put(task.id, new Placement(owner, new ArrayList<>()));
    }
    for (var member : subscriptions.keySet()) {
      for (var id : group.roster().standbysOf(member)) {
        var placement = placements.get(id);
        if (placement != null) {
          hostOf(member).ifPresent(placement.standbys()::add);
        }
      }
    }
    return placements;
  }

  private Optional<Placement.Host> hostOf(MemberId member) {
    return group
        .roster()
        .find(member)
        .filter(joined -> !GroupRules.restarted(member, catalog))
        .map(joined -> new Placement.Host(member.session().nodeId(), joined.name()));
  }

  /** A copy beside the input, then any copy, then the input's node. */
  private List<Map<PartitionId, List<MemberId>>> preferences() {
    var byNode =
        subscriptions.keySet().stream().collect(Collectors.groupingBy(id -> id.session().nodeId()));
    var copies = copies();
    var both = new HashMap<PartitionId, List<MemberId>>();
    var warm = new HashMap<PartitionId, List<MemberId>>();
    var near = new HashMap<PartitionId, List<MemberId>>();
    for (var task : all()) {
      int leader = catalog.partition(task.partitions.get(0)).orElseThrow().leader();
      var members = List.copyOf(copies.getOrDefault(task.id, Set.of()));
      both.put(task.key, members.stream().filter(id -> id.session().nodeId() == leader).toList());
      warm.put(task.key, members);
      near.put(task.key, byNode.size() > 1 ? byNode.getOrDefault(leader, List.of()) : List.of());
    }
    return List.of(both, warm, near);
  }

  private List<TaskSet> setsOf(GroupEvent.Joined member) {
    return group
        .roster()
        .tasksOf(member.member())
        .map(TaskSpec::sets)
        .orElseGet(
            () ->
                member.topics().stream()
                    .map(topic -> new TaskSet(topic, List.of(topic), 0))
                    .toList());
  }

  /** The earliest member's definition of a set stands. */
  private boolean accept(TaskSet set, MemberId member) {
    var offer = offers.get(set.name());
    if (offer == null && set.topics().stream().noneMatch(takenTopics::contains)) {
      offer = new Offer(set, new LinkedHashSet<>());
      offers.put(set.name(), offer);
      takenTopics.addAll(set.topics());
    }
    return offer != null && offer.set.topics().equals(set.topics()) && offer.able.add(member);
  }

  private void layOut(Offer offer) {
    var set = offer.set;
    var topics = set.topics().stream().flatMap(name -> catalog.topic(name).stream()).toList();
    if (topics.size() < set.topics().size()) {
      return;
    }
    int count = topics.stream().mapToInt(topic -> topic.partitions().size()).max().orElseThrow();
    var ofSet = new ArrayList<PartitionId>();
    for (int index = 0; index < count; index++) {
      var partitions = new ArrayList<PartitionId>(topics.size());
      for (var topic : topics) {
        if (index < topic.partitions().size()) {
          partitions.add(topic.partition(index));
        }
      }
      var id = new TaskId(set.name(), index);
      var key = topics.get(0).partition(index);
      ofSet.add(key);
      tasks.put(id, new Task(id, key, partitions, set.standbys(), offer.able));
    }
    keys.put(set.topics().get(0), ofSet);
  }
}
