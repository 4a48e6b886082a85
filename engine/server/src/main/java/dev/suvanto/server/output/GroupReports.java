package dev.suvanto.server.output;

import static dev.suvanto.server.output.Columns.NONE;
import static dev.suvanto.server.output.Columns.orNone;
import static dev.suvanto.server.output.Columns.table;
import static dev.suvanto.server.output.Columns.word;
import static dev.suvanto.server.output.Messages.count;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import dev.suvanto.admin.GroupDescription;
import dev.suvanto.admin.GroupSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Groups in words and columns. */
public final class GroupReports {
  private GroupReports() {}

  public static void groups(List<GroupSummary> groups, Results out) {
    table(
        out,
        "GROUP MEMBERS PARTITIONS LAG STUCK LAST-PROGRESS WAITING-ON",
        groups.stream()
            .map(
                group ->
                    List.of(
                        group.name(),
                        group.members(),
                        group.partitions(),
                        group.lag(),
                        group.stuckPartitions(),
                        age(group.lastProgress(), group.at()),
                        group.worst().map(worst -> word(worst.state())).orElse(NONE))));
  }

  public static void group(GroupDescription group, Results out) {
    out.line(
        "Group '%s': %s, %s behind."
            .formatted(
                group.name(),
                count(group.members().size(), "member"),
                count(group.lag(), "offset")));
    out.line("");
    table(
        out,
        "TOPIC PARTITION COMMITTED END LAG MEMBER LAST-PROGRESS WAITING-ON FOR",
        group.partitions().stream()
            .map(
                partition ->
                    List.of(
                        partition.topic(),
                        partition.index(),
                        orNone(partition.committedOffset()),
                        orNone(partition.endOffset()),
                        orNone(partition.lag()),
                        partition.owner().orElse(NONE),
                        age(partition.lastProgress(), group.at()),
                        word(partition.state()),
                        age(partition.since(), group.at()))));
    out.line("");
    explain(group, out);
    for (var member : group.members()) {
      out.line(
          "Member %s (%s) holds %s."
              .formatted(member.id(), member.name(), count(member.partitionCount(), "partition")));
    }
    for (var eviction : group.evictions()) {
      out.line(
          "Member %s (%s) lost its place at %s: %s"
              .formatted(
                  eviction.memberId(), eviction.memberName(), eviction.at(), eviction.why()));
    }
  }

  /** Each sentence once, with the partitions that it is about, and the stuck ones first. */
  private static void explain(GroupDescription group, Results out) {
    group.partitions().stream()
        .filter(partition -> partition.state() != GroupDescription.State.CAUGHT_UP)
        .sorted(Comparator.comparing(partition -> !partition.stuck()))
        .collect(
            groupingBy(
                partition -> (partition.stuck() ? " STUCK: " : ": ") + partition.waitingOn(),
                LinkedHashMap::new,
                mapping(partition -> partition.topic() + "-" + partition.index(), joining(", "))))
        .forEach((sentence, partitions) -> out.line(partitions + sentence));
  }

  /** Another node's clock may be a little ahead. */
  private static String age(Optional<Instant> then, Instant now) {
    return then.map(at -> Duration.ofSeconds(Math.max(0, Duration.between(at, now).toSeconds())))
        .map(age -> age.toString().substring("PT".length()).toLowerCase(Locale.ROOT))
        .orElse(NONE);
  }
}
