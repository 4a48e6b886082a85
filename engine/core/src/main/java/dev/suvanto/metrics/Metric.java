package dev.suvanto.metrics;

import java.util.List;

/** Everything that a node measures. */
public enum Metric {
  HEALTH(
      Kind.GAUGE, "health", "1 for the state that the node is in, and 0 for the others", "state"),
  NODES(Kind.GAUGE, "cluster.nodes", "Nodes of the cluster, as this one knows them", "state"),
  CLUSTER_OFFLINE(Kind.GAUGE, "cluster.offline.partitions", "Partitions with no leader"),
  CLUSTER_UNDER_REPLICATED(
      Kind.GAUGE, "cluster.under.replicated.partitions", "Partitions with a replica out of sync"),
  WRITTEN_RECORDS(Kind.COUNTER, "written.records", "Records appended to users' topics"),
  WRITTEN_BYTES(Kind.COUNTER, "written.bytes", "Bytes appended to users' topics"),
  READ_RECORDS(Kind.COUNTER, "read.records", "Records of users' topics handed to readers"),
  READ_BYTES(Kind.COUNTER, "read.bytes", "Bytes of users' topics handed to readers"),
  WRITES(Kind.COUNTER, "writes", "Batches acknowledged"),
  WRITES_SECONDS(
      Kind.COUNTER, "writes.seconds", "Time from a batch's arrival to its acknowledgement"),
  WRITES_WITHIN(Kind.COUNTER, "writes.within", "Batches acknowledged within so many seconds", "le"),
  WRITE_ERRORS(
      Kind.COUNTER, "write.errors", "Batches refused, or left with an unknown outcome", "reason"),
  SEND_BUFFER_USED(
      Kind.GAUGE, "send.buffer.used.bytes", "Memory of sends that are not yet acknowledged"),
  SEND_BUFFER_LIMIT(
      Kind.GAUGE, "send.buffer.limit.bytes", "The memory past which sends are refused"),
  FORCES(Kind.COUNTER, "disk.forces", "Forces of a log to disk"),
  FORCES_SECONDS(Kind.COUNTER, "disk.forces.seconds", "Time spent in forces"),
  FORCES_WITHIN(
      Kind.COUNTER, "disk.forces.within", "Forces that ended within so many seconds", "le"),
  DISK_FREE(Kind.GAUGE, "disk.free.bytes", "Usable space on the data directory's file system"),
  DISK_CAPACITY(Kind.GAUGE, "disk.capacity.bytes", "Size of the data directory's file system"),
  STORAGE_FAILURES(
      Kind.COUNTER,
      "storage.failures",
      "Times that a log failed, would not open or was found damaged"),
  PARTITIONS_LED(Kind.GAUGE, "partitions.led", "Partitions that this node leads"),
  PARTITIONS_BELOW_MINIMUM(
      Kind.GAUGE,
      "partitions.below.minimum",
      "Partitions led here with too few replicas in sync to take writes"),
  REPLICAS_FAILED(Kind.GAUGE, "replicas.failed", "Replicas here whose logs cannot be opened"),
  STORED_BYTES(Kind.GAUGE, "stored.bytes", "Size of all replicas here, cold segments included"),
  COLD_BYTES(Kind.GAUGE, "cold.bytes", "Size of the segments in cold storage"),
  COLD_MOVED(Kind.COUNTER, "cold.moved.bytes", "Bytes moved to cold storage"),
  COLD_FAILURES(
      Kind.COUNTER, "cold.failures", "Moves to cold storage and deletions from it that failed"),
  COLD_TROUBLE(
      Kind.GAUGE,
      "cold.trouble",
      "1 while cold storage cannot be read, or its last change has failed"),
  COMPACTIONS(Kind.COUNTER, "compactions", "Compactions that have ended", "outcome"),
  COMPACTION_FREED(Kind.COUNTER, "compaction.freed.bytes", "Bytes that compaction has removed"),
  COMPACTIONS_WAITING(
      Kind.GAUGE, "compactions.waiting", "Partitions being compacted, or waiting their turn"),
  TOPIC_WRITTEN_RECORDS(
      Kind.COUNTER, "topic.written.records", "Records appended by leaders here", "topic"),
  TOPIC_WRITTEN_BYTES(
      Kind.COUNTER, "topic.written.bytes", "Bytes appended by leaders here", "topic"),
  TOPIC_READ_RECORDS(
      Kind.COUNTER, "topic.read.records", "Records that leaders here handed to readers", "topic"),
  TOPIC_READ_BYTES(
      Kind.COUNTER, "topic.read.bytes", "Bytes that leaders here handed to readers", "topic"),
  TOPIC_IN_SYNC(
      Kind.GAUGE,
      "topic.in.sync.replicas",
      "The smallest in-sync set of the partitions led here",
      "topic"),
  TOPIC_SIZE(Kind.GAUGE, "topic.size.bytes", "Size of the replicas here", "topic"),
  TOPIC_UNCOMPACTED(
      Kind.GAUGE,
      "topic.uncompacted.bytes",
      "The part of a compacted topic that is in no snapshot",
      "topic"),
  TOPIC_UNSETTLED(
      Kind.GAUGE,
      "topic.unsettled.offsets",
      "Offsets that open transactions hide from readers",
      "topic"),
  GROUP_LAG(Kind.GAUGE, "group.lag", "Offsets that the group has yet to commit", "group", "topic"),
  GROUP_MEMBERS(Kind.GAUGE, "group.members", "Members of the group", "group"),
  GROUP_STUCK(
      Kind.GAUGE, "group.stuck.partitions", "Partitions in which the group is stuck", "group"),
  COMMITS(Kind.COUNTER, "transaction.commits", "Transactions committed through this node"),
  COMMITS_SECONDS(Kind.COUNTER, "transaction.commits.seconds", "Time spent in commits"),
  COMMITS_WITHIN(
      Kind.COUNTER,
      "transaction.commits.within",
      "Commits that ended within so many seconds",
      "le"),
  FAILED_COMMITS(
      Kind.COUNTER,
      "transaction.failed.commits",
      "Commits refused, or left with an unknown outcome"),
  ABORTS(
      Kind.COUNTER,
      "transaction.aborts",
      "Transactions that their producers aborted through this node"),
  TRANSACTIONS_OPEN(
      Kind.GAUGE, "transactions.open", "Unfinished transactions that this node coordinates"),
  TRANSACTION_OLDEST(
      Kind.GAUGE, "transaction.oldest.seconds", "Age of the oldest unfinished transaction here"),
  PIPELINE_READ(
      Kind.COUNTER,
      "pipeline.read.records",
      "Records that tasks here have read and committed",
      "pipeline"),
  PIPELINE_WRITTEN(
      Kind.COUNTER,
      "pipeline.written.records",
      "Records that tasks here have written and committed",
      "pipeline"),
  PIPELINE_LATE(
      Kind.COUNTER,
      "pipeline.late.records",
      "Records that came too late for their window",
      "pipeline"),
  PIPELINE_FAILED(
      Kind.COUNTER,
      "pipeline.failed.records",
      "Records skipped or sent to the dead letters",
      "pipeline"),
  PIPELINE_LAG(Kind.GAUGE, "pipeline.lag", "Offsets that the pipeline has yet to read", "pipeline"),
  PIPELINE_TASKS(Kind.GAUGE, "pipeline.tasks", "Tasks on all nodes", "pipeline", "state"),
  PIPELINE_WATERMARK(
      Kind.GAUGE,
      "pipeline.watermark.seconds",
      "The least watermark of its streams, or else of its tables, since 1970",
      "pipeline"),
  STORE_ROWS(
      Kind.GAUGE,
      "store.rows",
      "Rows of the store's partitions that tasks here own",
      "pipeline",
      "store"),
  STORE_SIZE(
      Kind.GAUGE,
      "store.size.bytes",
      "Size of those partitions, on the heap or in RocksDB",
      "pipeline",
      "store"),
  CONNECTOR_STATE(
      Kind.GAUGE,
      "connector.state",
      "1 for the state of the instance here, and 0 for the others",
      "connector",
      "state"),
  CONNECTOR_RECORDS(
      Kind.COUNTER,
      "connector.records",
      "Records that the instance here has delivered",
      "connector"),
  CONNECTOR_LAG(
      Kind.GAUGE,
      "connector.lag",
      "Offsets that a sink is behind, or bytes of WAL for a capture",
      "connector"),
  MIRROR_STATE(
      Kind.GAUGE,
      "mirror.state",
      "1 for the state of the instance here, and 0 for the others",
      "mirror",
      "state"),
  MIRROR_RECORDS(
      Kind.COUNTER, "mirror.records", "Records that the instance here has committed", "mirror"),
  MIRROR_LAG(Kind.GAUGE, "mirror.lag", "Offsets of the source that it has yet to pass", "mirror"),
  KAFKA_CONNECTIONS(Kind.GAUGE, "kafka.connections", "Open connections of Kafka's clients"),
  KAFKA_REQUESTS(Kind.COUNTER, "kafka.requests", "Requests answered", "api"),
  KAFKA_REQUESTS_SECONDS(
      Kind.COUNTER,
      "kafka.requests.seconds",
      "Time from reading a request to having its answer",
      "api"),
  KAFKA_ERRORS(Kind.COUNTER, "kafka.errors", "Requests that failed as a whole", "api"),
  UNANSWERED(
      Kind.GAUGE, "metrics.unanswered", "Parts of the engine that are late with their figures"),
  OMITTED(Kind.GAUGE, "metrics.omitted", "Series left out for suvanto.metrics.max-series");

  /** How a figure moves. */
  public enum Kind {
    /** It only rises, from 0 at the start of the engine or of what its labels name. */
    COUNTER,
    GAUGE
  }

  private final Kind kind;
  private final String meterName;
  private final String description;

  @SuppressWarnings("ImmutableEnumChecker") // List.of makes it.
  private final List<String> labels;

  Metric(Kind kind, String name, String description, String... labels) {
    this.kind = kind;
    this.description = description;
    this.labels = List.of(labels);
    meterName = "suvanto.".concat(name);
  }

  public Kind kind() {
    return kind;
  }

  /**
   * Its name in Micrometer. Prometheus has {@code _} for each dot, and {@code _total} if it counts.
   */
  public String meterName() {
    return meterName;
  }

  public String description() {
    return description;
  }

  /** The names of the labels that tell its series apart. */
  public List<String> labels() {
    return labels;
  }
}
