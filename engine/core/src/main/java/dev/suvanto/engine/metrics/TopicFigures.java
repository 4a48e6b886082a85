package dev.suvanto.engine.metrics;

import static dev.suvanto.metrics.Metric.CLUSTER_OFFLINE;
import static dev.suvanto.metrics.Metric.CLUSTER_UNDER_REPLICATED;
import static dev.suvanto.metrics.Metric.PARTITIONS_BELOW_MINIMUM;
import static dev.suvanto.metrics.Metric.PARTITIONS_LED;
import static dev.suvanto.metrics.Metric.REPLICAS_FAILED;
import static dev.suvanto.metrics.Metric.STORED_BYTES;
import static dev.suvanto.metrics.Metric.TOPIC_IN_SYNC;
import static dev.suvanto.metrics.Metric.TOPIC_READ_BYTES;
import static dev.suvanto.metrics.Metric.TOPIC_READ_RECORDS;
import static dev.suvanto.metrics.Metric.TOPIC_SIZE;
import static dev.suvanto.metrics.Metric.TOPIC_UNCOMPACTED;
import static dev.suvanto.metrics.Metric.TOPIC_UNSETTLED;
import static dev.suvanto.metrics.Metric.TOPIC_WRITTEN_BYTES;
import static dev.suvanto.metrics.Metric.TOPIC_WRITTEN_RECORDS;

import dev.suvanto.actors.catalog.PartitionInfo;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.partition.ReplicaFigures;
import dev.suvanto.actors.stage.Results;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** What a node has of each topic. Only a partition's leader tells of its in-sync set. */
record TopicFigures(Node node, int self, IntPredicate leadsHere) implements Source {
  @Override
  public void report(Sheet sheet) {
    sheet.put(STORED_BYTES, 0);
    sheet.put(REPLICAS_FAILED, 0);
    node.catalog().state().topics().forEach(topic -> report(topic, sheet));
  }

  private void report(TopicInfo topic, Sheet sheet) {
    var led = topic.partitions().stream().filter(each -> leadsHere.test(each.leader())).toList();
    sheet.put(PARTITIONS_LED, led.size());
    sheet.put(
        CLUSTER_UNDER_REPLICATED,
        count(topic.partitions(), p -> p.inSync().size() < p.replicas().size()));
    sheet.put(PARTITIONS_BELOW_MINIMUM, count(led, p -> p.inSync().size() < p.minInSync()));
    sheet.put(CLUSTER_OFFLINE, count(topic.partitions(), p -> !p.hasLeader()));
    led.stream()
        .mapToInt(each -> each.inSync().size())
        .min()
        .ifPresent(least -> sheet.put(TOPIC_IN_SYNC, least, topic.name()));
    node.replicas()
        .counts()
        .of(topic.id())
        .ifPresent(
            traffic -> {
              sheet.live(TOPIC_WRITTEN_RECORDS, traffic.written()::records, topic.name());
              sheet.live(TOPIC_WRITTEN_BYTES, traffic.written()::bytes, topic.name());
              sheet.live(TOPIC_READ_RECORDS, traffic.read()::records, topic.name());
              sheet.live(TOPIC_READ_BYTES, traffic.read()::bytes, topic.name());
            });
    if (topic.partitions().stream().anyMatch(each -> each.replicas().contains(self))) {
      sheet.survey(topic.id(), () -> measure(topic));
    }
  }

  private CompletionStage<Source> measure(TopicInfo topic) {
    return Results.all(
            node.replicas().measure(topic).stream()
                .map(asked -> asked.handle((figures, failure) -> Optional.ofNullable(figures))))
        .thenApply(replicas -> sizesOf(topic, replicas));
  }

  private static Source sizesOf(TopicInfo topic, List<Optional<ReplicaFigures>> replicas) {
    var open = replicas.stream().flatMap(Optional::stream).toList();
    int failed = replicas.size() - open.size();
    double size = open.stream().mapToDouble(ReplicaFigures::sizeBytes).sum();
    double compacted = open.stream().mapToDouble(ReplicaFigures::snapshotBytes).sum();
    double unsettled = open.stream().mapToDouble(ReplicaFigures::unsettledOffsets).sum();
    return sheet -> {
      sheet.put(REPLICAS_FAILED, failed);
      sheet.put(STORED_BYTES, size);
      sheet.put(TOPIC_SIZE, size, topic.name());
      sheet.put(TOPIC_UNSETTLED, unsettled, topic.name());
      if (topic.settings().compact()) {
        sheet.put(TOPIC_UNCOMPACTED, size - compacted, topic.name());
      }
    };
  }

  private static double count(List<PartitionInfo> partitions, Predicate<PartitionInfo> test) {
    return (double) partitions.stream().filter(test).count();
  }
}
