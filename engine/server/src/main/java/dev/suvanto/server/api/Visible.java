package dev.suvanto.server.api;

import static dev.suvanto.access.Operation.DESCRIBE;
import static dev.suvanto.access.Operation.DESCRIBE_CONFIGS;
import static dev.suvanto.access.Operation.READ;

import dev.suvanto.access.Caller;
import dev.suvanto.access.Resource;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.admin.TopicSummary;
import dev.suvanto.sql.ConnectorStatus;
import dev.suvanto.streams.job.JobStatus;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The part of a description that a caller may see. Settings and positions take the rights that they
 * take through Kafka's protocol. The words of a failure may quote any record that went into it, so
 * they take the right to read them all.
 */
final class Visible {
  private static final String UNQUOTED =
      "The cause may quote records, so it is shown only to a caller who may read the topics.";
  private static final String UNNAMED =
      "The transaction is named only to a caller who may describe the cluster.";

  private Visible() {}

  static TopicSummary summary(Caller caller, TopicSummary topic) {
    return caller.may(DESCRIBE_CONFIGS, Resource.topic(topic.name()))
        ? topic
        : new TopicSummary(topic.name(), topic.id(), topic.partitionCount(), Map.of(), Map.of());
  }

  static TopicDescription topic(Caller caller, TopicDescription topic) {
    return new TopicDescription(summary(caller, topic.topic()), topic.partitions());
  }

  static GroupDescription group(Caller caller, GroupDescription group) {
    boolean reads =
        mayRead(
            caller,
            group.partitions().stream()
                .map(GroupDescription.Partition::topic)
                .filter(
                    topic ->
                        !(topic.startsWith(group.name() + ".") && topic.endsWith(".repartition"))));
    return new GroupDescription(
        group.name(),
        group.at(),
        group.members(),
        group.partitions().stream()
            .filter(partition -> caller.may(DESCRIBE, Resource.topic(partition.topic())))
            .map(partition -> partition(caller, partition, reads))
            .toList(),
        group.evictions());
  }

  private static GroupDescription.Partition partition(
      Caller caller, GroupDescription.Partition row, boolean reads) {
    String words =
        switch (row.state()) {
          case RETRYING, STOPPED, HAND_OVER -> reads ? row.waitingOn() : UNQUOTED;
          case OPEN_TRANSACTION, STAGED_POSITION ->
              caller.may(DESCRIBE, Resource.CLUSTER) ? row.waitingOn() : UNNAMED;
          default -> row.waitingOn();
        };
    return new GroupDescription.Partition(
        row.topic(),
        row.index(),
        row.owner(),
        row.committedOffset(),
        row.endOffset(),
        row.lag(),
        row.lastProgress(),
        row.state(),
        row.stuck(),
        row.atOffset(),
        row.since(),
        words);
  }

  static PipelineCalls.Status pipeline(Caller caller, PipelineCalls.Status job) {
    var inputs =
        job.tasks().stream()
            .flatMap(task -> task.inputs().stream())
            .filter(input -> !input.internal())
            .map(JobStatus.Input::topic);
    if (job.problems().isEmpty()
        || mayRead(caller, Stream.concat(inputs, job.graph().globalTables().stream()))) {
      return job;
    }
    return new PipelineCalls.Status(
        job.name(),
        job.lag(),
        job.late(),
        job.recordsPerSecond(),
        job.watermark(),
        List.of(UNQUOTED),
        job.lateTopic(),
        job.graph(),
        job.tasks().stream().map(Visible::unquoted).toList());
  }

  private static JobStatus.Task unquoted(JobStatus.Task task) {
    return new JobStatus.Task(
        task.section(),
        task.partition(),
        task.state(),
        task.problem().map(words -> UNQUOTED),
        task.node(),
        task.standbyNodes(),
        task.inputs(),
        task.watermark(),
        task.read(),
        task.written(),
        task.late(),
        task.failed(),
        task.recordsPerSecond(),
        task.committedAt());
  }

  static ConnectorStatus connector(Caller caller, ConnectorStatus status) {
    boolean reads = caller.may(READ, Resource.topic(status.topic()));
    return new ConnectorStatus(
        status.name(),
        status.kind(),
        status.topic(),
        status.table(),
        status.database(),
        status.state(),
        status.members(),
        status.lag(),
        status.records(),
        status.problem().map(words -> reads ? words : UNQUOTED));
  }

  private static boolean mayRead(Caller caller, Stream<String> topics) {
    return topics.distinct().allMatch(topic -> caller.may(READ, Resource.topic(topic)));
  }
}
