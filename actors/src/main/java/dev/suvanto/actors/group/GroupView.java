package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.group.GroupStatus.Eviction;
import dev.suvanto.actors.group.GroupStatus.Member;
import dev.suvanto.actors.group.GroupStatus.Owner;
import dev.suvanto.actors.group.GroupStatus.Progress;
import dev.suvanto.actors.partition.LogPosition;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a coordinator knows of a group: a description but for lag and the members' activities. */
record GroupView(String name, List<Member> members, List<Row> rows, List<Eviction> evictions) {
  static final Comparator<PartitionId> ORDER =
      Comparator.comparing(PartitionId::topic).thenComparingInt(PartitionId::index);

  /** A Kafka client has no {@code stay}. */
  record Holder(String id, String name, boolean revoking, Optional<MemberId> stay) {}

  record Row(
      PartitionId partition,
      Optional<LogPosition> committed,
      Optional<Holder> holder,
      Optional<String> stagedBy,
      OptionalLong lastProgressMs,
      long standingSinceMs) {

    Progress progress(GroupStatus.Backlog backlog, PartitionActivity doing) {
      return new Progress(
          partition,
          backlog,
          holder.map(
              by -> new Owner(by.id(), by.name(), by.stay().isEmpty(), by.revoking(), doing)),
          stagedBy,
          lastProgressMs,
          standingSinceMs);
    }
  }

  /** Leaves out members from before a restart, whose removal a full disk may be holding up. */
  static GroupView of(GroupState group, CatalogState catalog) {
    var topics = new TreeMap<String, TopicInfo>();
    Stream.concat(
            ClassicViews.topics(group).stream().map(catalog::topic),
            group.offsets().topicIds().stream().map(catalog::topic))
        .flatMap(Optional::stream)
        .forEach(topic -> topics.put(topic.name(), topic));
    var clients = ClassicViews.members(group.roll(), catalog);
    var assigned = new HashMap<PartitionId, Holder>();
    for (var client : clients) {
      var holder = new Holder(client.id(), client.name(), false, Optional.empty());
      client.partitions().forEach(partition -> assigned.put(partition, holder));
    }
    var awaited = group.stagings().awaited();
    var own =
        group.roster().members().stream()
            .filter(member -> !GroupRules.restarted(member.member(), catalog))
            .map(member -> member(group, member));
    return new GroupView(
        group.name(),
        Stream.concat(own, clients.stream()).toList(),
        topics.values().stream()
            .flatMap(topic -> topic.partitionIds().stream())
            .map(partition -> row(group, partition, catalog, assigned, awaited))
            .toList(),
        group.roster().evictions().stream().map(GroupEvent.Evicted::eviction).toList());
  }

  private static Member member(GroupState group, GroupEvent.Joined member) {
    return new Member(
        member.member().toString(),
        member.name(),
        List.copyOf(member.topics()),
        group.ownership().heldBy(member.member()).stream().sorted(ORDER).toList());
  }

  private static Row row(
      GroupState group,
      PartitionId partition,
      CatalogState catalog,
      Map<PartitionId, Holder> assigned,
      Map<PartitionId, String> awaited) {
    var holder =
        Optional.ofNullable(group.ownership().tenures().get(partition))
            .filter(held -> !GroupRules.restarted(held.member(), catalog))
            .map(
                held -> {
                  var name = group.roster().find(held.member()).orElseThrow().name();
                  return new Holder(
                      held.member().toString(), name, held.revoking(), Optional.of(held.member()));
                })
            .or(() -> Optional.ofNullable(assigned.get(partition)));
    return new Row(
        partition,
        group.offsets().get(partition),
        holder,
        Optional.ofNullable(awaited.get(partition)),
        group.timeline().lastProgressMs(partition),
        group.timeline().standingSinceMs(partition, holder.flatMap(Holder::stay).isPresent()));
  }
}
