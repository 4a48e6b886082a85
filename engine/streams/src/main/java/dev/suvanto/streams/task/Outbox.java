package dev.suvanto.streams.task;

import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.engine.transaction.OpenTransaction;
import dev.suvanto.engine.transaction.TransactionalProducer;
import dev.suvanto.persistence.batch.BatchBuilder;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Gathers all that a task writes into batches, and those into its next transaction. */
final class Outbox {
  /** About the most that one topic's open batches hold, so that many partitions mean small ones. */
  static final int OPEN_BYTES = 8 << 20;

  private static final int LEAST_BATCH_BYTES = 1 << 10;

  private record Sealed(Destination destination, int partition, BatchBuilder batch) {}

  private final Workplace at;
  private final TransactionalProducer producer;
  private final Map<UUID, Destination> destinations = new HashMap<>();
  private final Set<Destination> filling = new LinkedHashSet<>();
  private final Queue<Sealed> backlog = new ArrayDeque<>();
  private @Nullable OpenTransaction transaction;
  private @Nullable CompletableFuture<OpenTransaction> taking;
  private boolean awaitsRoom;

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
    backlog.add(new Sealed(destination, partition, batch));
    hasRoom();
  }

  /**
   * Hands over what it can, and says whether the task may go on. Otherwise the task gets a turn
   * when the engine's send buffer has room. One step can emit any amount, as when many windows
   * close, and that waits here rather than being refused there.
   */
  boolean hasRoom() {
    while (!awaitsRoom) {
      var room = producer.whenWritable().toCompletableFuture();
      var next = backlog.peek();
      if (!room.isDone()) {
        awaitsRoom = true;
        at.turns().after(room, free -> onRoom());
      } else if (next == null) {
        return true;
      } else {
        handOver(backlog.remove());
      }
    }
    return false;
  }

  private void onRoom() {
    awaitsRoom = false;
    hasRoom();
    completeTaking();
  }

  private void handOver(Sealed sealed) {
    if (transaction == null) {
      transaction = producer.begin();
    }
    var partition = sealed.destination().topic.partition(sealed.partition());
    if (sealed.destination().plain) {
      transaction.appendPlain(partition, sealed.batch());
    } else {
      transaction.append(partition, sealed.batch());
    }
  }

  boolean isEmpty() {
    return filling.isEmpty();
  }

  /** Gives the transaction once it has all that was added, which is something. */
  CompletionStage<OpenTransaction> take() {
    filling.forEach(Destination::sealAll);
    filling.clear();
    var taken = new CompletableFuture<OpenTransaction>();
    taking = taken;
    completeTaking();
    return taken;
  }

  private void completeTaking() {
    var taken = taking;
    if (taken != null && backlog.isEmpty()) {
      var full = Objects.requireNonNull(transaction);
      taking = null;
      transaction = null;
      taken.complete(full);
    }
  }

  /** Drops all that has not been taken. */
  CompletionStage<Void> abort() {
    if (taking != null) {
      taking.cancel(false);
    }
    return transaction == null ? CompletableFuture.completedStage(null) : transaction.abort();
  }
}
