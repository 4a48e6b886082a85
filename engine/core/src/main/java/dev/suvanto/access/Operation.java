package dev.suvanto.access;

/** What a caller does to a {@link Resource}. The names and their meanings are Kafka's. */
public enum Operation {
  /** In a rule: every operation. */
  ALL,
  READ,
  WRITE,
  CREATE,
  DELETE,
  ALTER,
  /** Comes with the right to read, write, delete or alter. */
  DESCRIBE,
  ALTER_CONFIGS,
  /** Comes with the right to alter them. */
  DESCRIBE_CONFIGS,
  /** Lets a Kafka producer that may write no topic have a producer id. */
  IDEMPOTENT_WRITE,
  /** What Kafka's brokers ask of each other. A rule may name it, and nothing here needs it. */
  CLUSTER_ACTION
}
