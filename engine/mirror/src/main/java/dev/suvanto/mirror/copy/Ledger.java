package dev.suvanto.mirror.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.suvanto.RefusedException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.engine.transaction.OpenTransaction;
import dev.suvanto.engine.transaction.TransactionalProducer;
import dev.suvanto.mirror.copy.Progress.Carried;
import dev.suvanto.persistence.batch.BatchBuilder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a mirror remembers, and its right to add to that. Opening one fences the previous holder.
 *
 * <p>It is the compacted topic {@code __mirror.NAME}. The key {@code TOPIC-ID/INDEX} holds a {@link
 * Progress}, and {@code TOPIC-ID/INDEX/GROUP} a {@link Carried}. The id is that of the copy, so a
 * copy that has been deleted starts afresh.
 */
final class Ledger implements AutoCloseable {
  private static final int BATCH_BYTES = 256 << 10;

  private final Target target;
  private final PartitionId log;
  private final TransactionalProducer producer;
  private final Map<String, byte[]> stored = new HashMap<>();

  Ledger(Target target, Order order) {
    this.target = target;
    log = target.await(target.catalog().ensureInternal(order.ledger())).partition(0);
    // No client of a listener may use an id that ends like this.
    producer = target.engine().transactions().open(order.group() + "#0");
  }

  /** Reads what earlier holders left, and forgets the copies that are gone. */
  void load() {
    target.await(producer.ready());
    boolean whole =
        target.scan(
            log,
            0,
            target.end(log),
            record -> {
              remember(new String(requireNonNull(record.copyKey()), UTF_8), record.copyValue());
              return true;
            });
    if (!whole) {
      throw new RefusedException(
          RefusedException.Reason.UNAVAILABLE,
          "The mirror's progress is held back by a transaction that has not ended.");
    }
    target.await(target.catalog().sync());
    var state = target.catalog().state();
    var gone =
        stored.keySet().stream()
            .filter(key -> state.topic(UUID.fromString(key.split("/", 2)[0])).isEmpty())
            .toList();
    if (!gone.isEmpty()) {
      commit(change -> gone.forEach(key -> change.entries.put(key, null)));
    }
  }

  Optional<Progress> progress(PartitionId partition) {
    return Optional.ofNullable(stored.get(key(partition))).map(Progress::decode);
  }

  Optional<Carried> carried(PartitionId partition, String group) {
    return Optional.ofNullable(stored.get(key(partition) + "/" + group)).map(Carried::decode);
  }

  /** Runs one transaction to its end. It is aborted if filling it throws. */
  void commit(Consumer<Change> filling) {
    var change = new Change(producer.begin());
    try {
      filling.accept(change);
      change.appendEntries();
      target.await(change.transaction.commit());
    } catch (RuntimeException e) {
      change.transaction.abort();
      throw e;
    }
    change.entries.forEach(this::remember);
  }

  @Override
  public void close() {
    producer.close().toCompletableFuture().exceptionally(stopped -> null).join();
  }

  private void remember(String key, byte @Nullable [] value) {
    stored.compute(key, (same, earlier) -> value);
  }

  private static String key(PartitionId partition) {
    return partition.topicId() + "/" + partition.index();
  }

  /** A transaction, and the entries that the ledger gets with it. */
  final class Change {
    final OpenTransaction transaction;
    private final Map<String, byte @Nullable []> entries = new LinkedHashMap<>();

    private Change(OpenTransaction transaction) {
      this.transaction = transaction;
    }

    void put(PartitionId partition, Progress progress) {
      entries.put(key(partition), progress.encode());
    }

    void put(PartitionId partition, String group, Carried carried) {
      entries.put(key(partition) + "/" + group, carried.encode());
    }

    /** Waits until the engine's send buffer has room for a batch. */
    void awaitRoom() {
      target.await(producer.whenWritable());
    }

    private void appendEntries() {
      long nowMs = target.engine().stage().clock().nowMs();
      var left = entries.entrySet().iterator();
      while (left.hasNext()) {
        var batch = new BatchBuilder(1024);
        while (left.hasNext() && batch.sizeBytes() < BATCH_BYTES) {
          var entry = left.next();
          batch.append(nowMs, entry.getKey().getBytes(UTF_8), entry.getValue(), List.of());
        }
        awaitRoom();
        transaction.append(log, batch);
      }
    }
  }
}
