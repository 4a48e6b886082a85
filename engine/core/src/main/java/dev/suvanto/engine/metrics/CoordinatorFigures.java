package dev.suvanto.engine.metrics;

import static dev.suvanto.metrics.Metric.GROUP_LAG;
import static dev.suvanto.metrics.Metric.GROUP_MEMBERS;
import static dev.suvanto.metrics.Metric.GROUP_STUCK;
import static dev.suvanto.metrics.Metric.TRANSACTIONS_OPEN;
import static dev.suvanto.metrics.Metric.TRANSACTION_OLDEST;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.GroupService;
import dev.suvanto.actors.transaction.TransactionStatus;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.admin.EngineAdmin;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.IntPredicate;

/** Groups and open transactions, each told by the node that coordinates it and by no other. */
record CoordinatorFigures(EngineContext context, IntPredicate leadsHere) implements Source {
  private record Group(String name) {}

  private record Journals(List<PartitionId> led) {}

  @Override
  public void report(Sheet sheet) {
    for (var journal : ledIn(GroupService.INTERNAL_TOPIC.name())) {
      sheet.survey(journal, () -> listGroups(journal));
    }
    var journals = ledIn(PartitionId.TRANSACTIONS);
    if (journals.isEmpty()) {
      figuresOf(List.of()).report(sheet);
    } else {
      var node = context.node();
      sheet.survey(
          new Journals(journals),
          () -> node.transactions().listIn(journals).thenApply(this::figuresOf));
    }
  }

  private List<PartitionId> ledIn(String name) {
    return context.node().catalog().state().topic(name).stream()
        .flatMap(
            topic ->
                topic.partitionIds().stream()
                    .filter(id -> leadsHere.test(topic.partitions().get(id.index()).leader())))
        .toList();
  }

  private CompletionStage<Source> listGroups(PartitionId journal) {
    return context
        .node()
        .groups()
        .classic()
        .list(journal::equals)
        .thenApply(groups -> sheet -> groups.forEach(each -> survey(each.group(), sheet)));
  }

  private void survey(String group, Sheet sheet) {
    sheet.survey(
        new Group(group),
        () -> new EngineAdmin(context).describe(group).thenApply(CoordinatorFigures::figuresOf));
  }

  private static Source figuresOf(GroupDescription group) {
    var lags = new HashMap<String, Double>();
    for (var partition : group.partitions()) {
      partition.lag().ifPresent(lag -> lags.merge(partition.topic(), (double) lag, Double::sum));
    }
    var summary = group.summary();
    return sheet -> {
      sheet.put(GROUP_MEMBERS, summary.members(), summary.name());
      sheet.put(GROUP_STUCK, summary.stuckPartitions(), summary.name());
      lags.forEach((topic, lag) -> sheet.put(GROUP_LAG, lag, summary.name(), topic));
    };
  }

  private Source figuresOf(List<TransactionStatus> open) {
    long nowMs = context.stage().clock().nowMs();
    long oldestMs = open.stream().mapToLong(TransactionStatus::startedMs).reduce(nowMs, Math::min);
    int count = open.size();
    return sheet -> {
      sheet.put(TRANSACTIONS_OPEN, count);
      sheet.put(TRANSACTION_OLDEST, (nowMs - oldestMs) / 1e3);
    };
  }
}
