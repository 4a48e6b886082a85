package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicMember;
import dev.suvanto.actors.group.classic.ConsumerProtocol;
import dev.suvanto.actors.group.classic.Identity;
import dev.suvanto.actors.group.classic.Phase;
import dev.suvanto.actors.group.classic.Roll;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.pekko.util.ByteString;

/** Each kind of member in the other kind's terms, so that either's tools can show any group. */
final class ClassicViews {
  /** What Kafka's tools show as the assignor of the engine's own members. */
  private static final String NATIVE_PROTOCOL = "suvanto";

  private ClassicViews() {}

  static ClassicGroups.Listing listing(GroupState group) {
    return group.isNative()
        ? new ClassicGroups.Listing(group.name(), ConsumerProtocol.TYPE, Phase.STABLE)
        : new ClassicGroups.Listing(
            group.name(), group.roll().protocolType(), group.roll().phase());
  }

  static ClassicAnswer.Described describe(GroupState group) {
    return group.isNative()
        ? new ClassicAnswer.Described(
            Phase.STABLE,
            ConsumerProtocol.TYPE,
            NATIVE_PROTOCOL,
            group.roster().members().stream().map(member -> seatOf(group, member)).toList())
        : group.roll().describe();
  }

  /** What the members of either kind are known to read. */
  static Set<String> topics(GroupState group) {
    var topics = group.roster().topics();
    group.roll().members().forEach(member -> member.topics().ifPresent(topics::addAll));
    return topics;
  }

  static List<GroupStatus.Member> members(Roll roll, CatalogState catalog) {
    return roll.members().stream()
        .map(
            member ->
                new GroupStatus.Member(
                    member.id(),
                    member.name(),
                    member.topics().orElse(List.of()),
                    partitionsOf(roll, member, catalog)))
        .toList();
  }

  private static List<PartitionId> partitionsOf(
      Roll roll, ClassicMember member, CatalogState catalog) {
    var partitions = new TreeSet<>(GroupView.ORDER);
    if (member.protocolType().equals(ConsumerProtocol.TYPE)) {
      ConsumerProtocol.readAssignment(roll.assignmentOf(member.id()))
          .forEach(
              (name, indexes) ->
                  catalog
                      .topic(name)
                      .ifPresent(
                          topic ->
                              indexes.forEach(index -> partitions.add(topic.partition(index)))));
    }
    return List.copyOf(partitions);
  }

  private static ClassicAnswer.Seat seatOf(GroupState group, GroupEvent.Joined member) {
    var partitions = new TreeMap<String, List<Integer>>();
    for (var partition : group.ownership().heldBy(member.member())) {
      partitions
          .computeIfAbsent(partition.topic(), first -> new ArrayList<>())
          .add(partition.index());
    }
    return new ClassicAnswer.Seat(
        new Identity(member.member().toString(), Optional.empty()),
        member.name(),
        "node-" + member.member().session().nodeId(),
        ByteString.emptyByteString(),
        ConsumerProtocol.writeAssignment(partitions));
  }
}
