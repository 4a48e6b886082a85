package dev.suvanto.server.output;

import static dev.suvanto.server.output.Messages.count;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import dev.suvanto.access.Rule;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.admin.GroupSummary;
import dev.suvanto.admin.NodeDescription;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.admin.TopicSummary;
import dev.suvanto.admin.TransactionDescription;
import dev.suvanto.admin.Verification;
import dev.suvanto.mirror.MirrorStatus;
import dev.suvanto.sql.ConnectorStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Lays out the administration API's answers for people. */
public final class Reports {
  private static final String NONE = "-";

  private Reports() {}

  public static void topics(List<TopicSummary> topics, Results out) {
    table(
        out,
        "TOPIC PARTITIONS SETTINGS",
        topics.stream().map(topic -> List.of(topic.name(), topic.partitionCount(), stated(topic))));
  }

  private static String stated(TopicSummary topic) {
    return topic.overrides().entrySet().stream().map(Object::toString).collect(joining(" "));
  }

  public static void topic(TopicDescription description, Results out) {
    TopicSummary topic = description.topic();
    out.line(
        "Topic '%s': %s, %s."
            .formatted(
                topic.name(),
                count(topic.partitionCount(), "partition"),
                count(description.sizeBytes(), "byte")));
    out.line("");
    table(
        out,
        "PARTITION LEADER REPLICAS IN-SYNC START COMPACTED-TO STABLE END BYTES COLD",
        description.partitions().stream().map(Reports::partition));
    for (var partition : description.partitions()) {
      partition.error().ifPresent(why -> out.line("Partition " + partition.index() + ": " + why));
      if (partition.log().filter(TopicDescription.Log::coldMissing).isPresent()) {
        out.line(
            "Partition %d: its cold bytes cannot be read. Check the cold directory's mount on node %d."
                .formatted(partition.index(), partition.leader()));
      }
    }
    out.line("");
    table(
        out,
        "SETTING VALUE SOURCE",
        topic.settings().entrySet().stream()
            .map(
                setting ->
                    List.of(
                        setting.getKey(),
                        setting.getValue(),
                        topic.overrides().containsKey(setting.getKey()) ? "stated" : "default")));
  }

  private static List<?> partition(TopicDescription.Partition partition) {
    Stream<?> place =
        Stream.of(
            partition.index(),
            partition.leader() < 0 ? NONE : partition.leader(),
            partition.replicas(),
            partition.inSync());
    List<?> extent =
        partition
            .log()
            .<List<?>>map(
                log ->
                    List.of(
                        log.startOffset(),
                        log.snapshotEndOffset(),
                        log.stableOffset(),
                        log.endOffset(),
                        log.sizeBytes(),
                        log.coldBytes()))
            .orElse(List.of(NONE, NONE, NONE, NONE, NONE, NONE));
    return Stream.concat(place, extent.stream()).toList();
  }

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

  public static void transactions(List<TransactionDescription> transactions, Results out) {
    table(
        out,
        "ID STATE STARTED TIMEOUT-MS PARTITIONS GROUPS",
        transactions.stream()
            .map(
                transaction ->
                    List.of(
                        transaction.id(),
                        word(transaction.state()),
                        transaction.started(),
                        transaction.timeout().toMillis(),
                        listed(
                            transaction.partitions().stream()
                                .map(each -> each.topic() + "-" + each.partition())),
                        listed(transaction.groups().stream()))));
  }

  private static String listed(Stream<String> names) {
    String list = names.collect(joining(","));
    return list.isEmpty() ? NONE : list;
  }

  public static void nodes(List<NodeDescription> nodes, Results out) {
    table(
        out,
        "NODE ADDRESS RACK STATE VOTER REPLICAS LEADERS STORAGE",
        nodes.stream()
            .map(
                node ->
                    List.of(
                        node.id(),
                        node.address().orElse(NONE),
                        node.rack().orElse(NONE),
                        word(node.state()),
                        node.voter() ? "yes" : "no",
                        node.replicas(),
                        node.leaders(),
                        storage(node))));
  }

  public static void connectors(List<ConnectorStatus> connectors, Results out) {
    table(
        out,
        "CONNECTOR KIND TOPIC TABLE DATABASE STATE MEMBERS LAG PROBLEM",
        connectors.stream()
            .map(
                connector ->
                    List.of(
                        connector.name(),
                        connector.kind(),
                        connector.topic(),
                        connector.table(),
                        connector.database(),
                        word(connector.state()),
                        connector.members(),
                        connector.lag().isPresent() ? connector.lag().getAsLong() : NONE,
                        connector.problem().orElse(NONE))));
  }

  public static void mirrors(List<MirrorStatus> mirrors, Results out) {
    table(
        out,
        "MIRROR FROM STATE PARTITIONS RECORDS LAG PROBLEM",
        mirrors.stream()
            .map(
                mirror ->
                    List.of(
                        mirror.name(),
                        mirror.from(),
                        word(mirror.state()),
                        mirror.partitions(),
                        mirror.records(),
                        mirror.lag().isPresent() ? mirror.lag().getAsLong() : NONE,
                        mirror.problem().orElse(NONE))));
  }

  public static void rules(List<Rule> rules, Results out) {
    table(
        out,
        "EFFECT PRINCIPAL OPERATION KIND NAME MATCH HOST",
        rules.stream()
            .map(
                rule ->
                    List.of(
                        word(rule.effect()),
                        rule.principal(),
                        word(rule.operation()),
                        word(rule.resource().kind()),
                        rule.resource().name(),
                        rule.prefix() ? "prefix" : "literal",
                        rule.host())));
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static String storage(NodeDescription node) {
    if (node.draining()) {
      return node.replicas() == 0 && !node.voter() ? "drained" : "draining";
    }
    return node.stores() ? "stores" : "none";
  }

  public static void verification(Verification found, Results out) {
    for (var problem : found.problems()) {
      out.line(
          (problem.repaired() ? "Repaired " : "Damaged ")
              + problem.subject()
              + ": "
              + problem.description());
    }
    out.line(
        "Checked %s, %s and %s: %s."
            .formatted(
                count(found.topics(), "topic"),
                count(found.partitions(), "log"),
                count(found.records(), "record"),
                found.problems().isEmpty()
                    ? "no damage"
                    : count(found.problems().size(), "problem")));
  }

  private static Object orNone(OptionalLong number) {
    return number.isPresent() ? number.getAsLong() : NONE;
  }

  private static void table(Results out, String headings, Stream<? extends List<?>> rows) {
    out.columns(Stream.<List<?>>concat(Stream.of(List.of(headings.split(" "))), rows).toList());
  }
}
