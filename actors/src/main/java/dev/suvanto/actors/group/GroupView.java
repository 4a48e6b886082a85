package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.group.GroupStatus.Eviction;
import dev.suvanto.actors.group.GroupStatus.Member;
import dev.suvanto.actors.group.GroupStatus.Owner;
import dev.suvanto.actors.group.GroupStatus.Progress;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a coordinator knows of a group: a description but for lag and the members' activities. */
record GroupView(String name, List<Member> members, List<Row> rows, List<Eviction> evictions) {
  private static final Comparator<PartitionId> ORDER =
      Comparator.comparing(PartitionId::topic).thenComparingInt(PartitionId::index);

  record Holder(MemberId id, String name, boolean revoking) {}

  record Row(PartitionId partition, Optional<LogPosition> committed, Optional<Holder> holder) {
    Progress progress(Optional<PartitionStatus> status, PartitionActivity doing) {
      long from = committed.map(LogPosition::offset).orElse(0L);
      return new Progress(
          partition.topic(),
          partition,
          committed,
          status.stream().mapToLong(PartitionStatus::stableOffset).findAny(),
          status.stream()
              .mapToLong(log -> Math.max(0, log.stableOffset() - Math.max(from, log.startOffset())))
              .findAny(),
          holder.map(by -> new Owner(by.id().toString(), by.name(), by.revoking(), doing)));
    }
  }

  /** Leaves out members from before a restart, whose removal a full disk may be holding up. */
  static GroupView of(GroupState group, CatalogState catalog) {
    var topics = new TreeMap<String, TopicInfo>();
    Stream.concat(
            group.roster().topics().stream().map(catalog::topic),
            group.offsets().topicIds().stream().map(catalog::topic))
        .flatMap(Optional::stream)
        .forEach(topic -> topics.put(topic.name(), topic));
    return new GroupView(
        group.name(),
        group.roster().members().stream()
            .filter(member -> !GroupRules.restarted(member.member(), catalog))
            .map(member -> member(group, member))
            .toList(),
        topics.values().stream()
            .flatMap(topic -> topic.partitionIds().stream())
            .map(partition -> row(group, partition, catalog))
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

  private static Row row(GroupState group, PartitionId partition, CatalogState catalog) {
    var holder =
        Optional.ofNullable(group.ownership().tenures().get(partition))
            .filter(held -> !GroupRules.restarted(held.member(), catalog))
            .map(
                held -> {
                  var name = group.roster().find(held.member()).orElseThrow().name();
                  return new Holder(held.member(), name, held.revoking());
                });
    return new Row(partition, group.offsets().get(partition), holder);
  }
}
