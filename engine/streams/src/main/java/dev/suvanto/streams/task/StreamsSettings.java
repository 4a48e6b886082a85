package dev.suvanto.streams.task;

import com.typesafe.config.Config;
import java.time.Duration;

/** The {@code suvanto.pipeline} settings, which {@code suvanto/pipeline.conf} explains. */
public record StreamsSettings(
    int fetchBytes,
    int batchBytes,
    Duration quietCommitInterval,
    Duration transactionTimeout,
    Duration maxTransactionTimeout,
    Duration deadline) {

  public static StreamsSettings from(Config root) {
    var config = root.getConfig("suvanto.pipeline");
    return new StreamsSettings(
        Math.toIntExact(config.getBytes("fetch-size")),
        Math.toIntExact(config.getBytes("batch-size")),
        config.getDuration("quiet-commit-interval"),
        config.getDuration("transaction-timeout"),
        root.getDuration("suvanto.transactions.max-timeout"),
        config.getDuration("deadline"));
  }

  /** A task's transaction must outlast its interval, and no coordinator allows any length. */
  public Duration longestCommitInterval() {
    return maxTransactionTimeout.minus(transactionTimeout);
  }
}
