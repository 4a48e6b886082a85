package dev.suvanto.server.output;

import static dev.suvanto.server.output.Columns.NONE;
import static dev.suvanto.server.output.Columns.orNone;
import static dev.suvanto.server.output.Columns.table;
import static dev.suvanto.server.output.Columns.word;
import static dev.suvanto.server.output.Messages.count;
import static java.util.stream.Collectors.joining;

import dev.suvanto.access.Rule;
import dev.suvanto.admin.NodeDescription;
import dev.suvanto.admin.TransactionDescription;
import dev.suvanto.admin.Verification;
import dev.suvanto.mirror.MirrorStatus;
import dev.suvanto.sql.ConnectorStatus;
import java.util.List;
import java.util.stream.Stream;

/** Lays out for people the answers that have no reports of their own. */
public final class Reports {
  private Reports() {}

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
                        orNone(connector.lag()),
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
                        orNone(mirror.lag()),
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

  private static String storage(NodeDescription node) {
    if (node.draining()) {
      return node.replicas() == 0 && !node.voter() ? "drained" : "draining";
    }
    return node.stores() ? "stores" : "none";
  }

  public static void verification(Verification found, Results out) {
    for (var problem : found.problems()) {
      String verdict =
          switch (problem.state()) {
            case DAMAGED -> "Damaged ";
            case REPAIRED -> "Repaired ";
            case UNCHECKED -> "Could not check ";
          };
      out.line(verdict + problem.subject() + ": " + problem.description());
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
}
