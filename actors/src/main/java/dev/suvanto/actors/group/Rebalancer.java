package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import java.util.ArrayList;
import java.util.Collection;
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
 */
final class Rebalancer {
  private record Layout(UUID topicId, int partitions) {
    static Optional<Layout> of(String topic, CatalogState catalog) {
      return catalog.topic(topic).map(found -> new Layout(found.id(), found.partitions().size()));
    }
  }

  private final GroupState group;
  private final Map<String, Optional<Layout>> plannedFor = new HashMap<>();
  private final List<PartitionId> released = new ArrayList<>();
  private final Set<MemberId> uninformed = new LinkedHashSet<>();
  private Map<PartitionId, MemberId> plan = Map.of();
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
    released.addAll(partitions);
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
      grant(plan.keySet(), record);
    } else {
      grant(released, record);
    }
    released.clear();
    var assignments =
        uninformed.stream()
            .filter(member -> group.roster().find(member).isPresent())
            .map(group::assignmentOf)
            .toList();
    uninformed.clear();
    return assignments;
  }

  private void replan(CatalogState catalog) {
    var subscriptions = new LinkedHashMap<MemberId, List<String>>();
    group.roster().members().forEach(member -> subscriptions.put(member.member(), member.topics()));
    var topics = new HashMap<String, List<PartitionId>>();
    plannedFor.clear();
    for (var name : group.roster().topics()) {
      plannedFor.put(name, Layout.of(name, catalog));
      catalog.topic(name).ifPresent(topic -> topics.put(name, topic.partitionIds()));
    }
    var holders = new HashMap<PartitionId, MemberId>();
    group
        .ownership()
        .tenures()
        .forEach(
            (partition, held) -> {
              if (!held.revoking()) {
                holders.put(partition, held.member());
              }
            });
    plan = Assignor.assign(subscriptions, topics, holders);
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
              } else if (!held.revoking() && !held.member().equals(plan.get(partition))) {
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

  private void grant(Collection<PartitionId> candidates, Consumer<GroupEvent> record) {
    var tenures = group.ownership().tenures();
    var grants = new LinkedHashMap<MemberId, List<PartitionId>>();
    for (var partition : candidates) {
      var member = plan.get(partition);
      if (member != null && !tenures.containsKey(partition)) {
        grants.computeIfAbsent(member, first -> new ArrayList<>()).add(partition);
      }
    }
    long epoch = group.ownership().epoch() + 1;
    grants.forEach(
        (member, partitions) -> {
          record.accept(new GroupEvent.Granted(group.name(), member, epoch, partitions));
          inform(member);
        });
  }
}
