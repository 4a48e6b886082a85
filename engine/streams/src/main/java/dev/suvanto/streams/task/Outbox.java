package dev.suvanto.streams.task;

import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.engine.transaction.OpenTransaction;
import dev.suvanto.engine.transaction.TransactionalProducer;
import dev.suvanto.persistence.batch.BatchBuilder;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gathers all that a task writes into batches, and those into its next transaction. */
final class Outbox {
  /** About the most that one topic's open batches hold, so that many partitions mean small ones. */
  static final int OPEN_BYTES = 8 << 20;

  private static final int LEAST_BATCH_BYTES = 1 << 10;

  private final Workplace at;
  private final TransactionalProducer producer;
  private final Map<UUID, Destination> destinations = new HashMap<>();
  private final Set<Destination> filling = new LinkedHashSet<>();
  private @Nullable OpenTransaction transaction;

  Outbox(Workplace at, TransactionalProducer producer) {
    this.at = at;
    this.producer = producer;
  }

  /** One of the job's own topics, which are exact whatever the guarantee. */
  Destination internal(String topic) {
    return to(at.setup().topic(topic), false);
  }

  Destination output(TopicInfo topic) {
    return to(topic, !at.setup().options().exactlyOnce());
  }

  private Destination to(TopicInfo topic, boolean plain) {
    return destinations.computeIfAbsent(
        topic.id(),
        id -> {
          int shareBytes = Math.max(LEAST_BATCH_BYTES, OPEN_BYTES / topic.partitions().size());
          int batchBytes = Math.min(at.setup().settings().batchBytes(), shareBytes);
          return new Destination(this, topic, plain, at.partition(), batchBytes);
        });
  }

  void opened(Destination destination) {
    filling.add(destination);
  }

  void append(Destination destination, int partition, BatchBuilder batch) {
    if (transaction == null) {
      transaction = producer.begin();
    }
    if (destination.plain) {
      transaction.appendPlain(destination.topic.partition(partition), batch);
    } else {
      transaction.append(destination.topic.partition(partition), batch);
    }
  }

  boolean isEmpty() {
    return filling.isEmpty();
  }

  /** Hands over the transaction with all that was added, which is something. */
  OpenTransaction take() {
    filling.forEach(Destination::sealAll);
    filling.clear();
    var taken = Objects.requireNonNull(transaction);
    transaction = null;
    return taken;
  }

  /** What has to be aborted if the task goes no further. */
  Optional<OpenTransaction> begun() {
    return Optional.ofNullable(transaction);
  }
}
