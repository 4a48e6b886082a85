package dev.suvanto.engine.producer;

import dev.suvanto.Position;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The records of one transaction, on their way to their partitions. They take the path of ordinary
 * sends, in writers of their own, since each transaction numbers its batches from zero.
 * Thread-safe.
 */
public final class TransactionWriter extends Writers {
  private final Producer producer;
  private final Author author;
  private final Consumer<SuvantoException> onFailure;
  private final Map<Sender<?, ?>, Sender<?, ?>> senders = new ConcurrentHashMap<>();
  private final Map<String, Gate> gates = new LinkedHashMap<>();
  private final Map<UUID, TopicWriter> topics = new LinkedHashMap<>();

  /** What a record that comes too late is told. That is no failure of the transaction. */
  private volatile @Nullable SuvantoException closedBy;

  private boolean sealed;

  TransactionWriter(
      Producer producer,
      Function<PartitionId, CompletionStage<Origin>> admission,
      Consumer<SuvantoException> onFailure) {
    this.producer = producer;
    this.onFailure = onFailure;
    author = new Author(admission, true, this::note);
  }

  /** The counterpart of an ordinary sender in this transaction. */
  @SuppressWarnings("unchecked") // A sender is mapped only to one of its own types.
  public <K, V> Sender<K, V> senderLike(Sender<K, V> plain) {
    var known = senders.get(plain);
    return (Sender<K, V>) (known != null ? known : newSender(plain));
  }

  public void send(PreparedRecord record) {
    senderLike(record.sender).send(record.encoded);
  }

  /**
   * Takes over a filled builder. If it is refused, the transaction hears of that as of any send.
   */
  public CompletionStage<Position> append(PartitionId partition, BatchBuilder records) {
    try {
      checkOpen();
      return writerFor(producer.existingTopic(partition))
          .add(partition.index(), records)
          .futureOf(0);
    } catch (SuvantoException e) {
      note(e);
      return CompletableFuture.failedStage(e);
    }
  }

  /** Refuses further records, and completes when each earlier one is stored or has failed. */
  public CompletionStage<?> seal(SuvantoException why) {
    refuse(why);
    var shut = gates().stream().filter(gate -> !gate.isOpen()).map(Gate::whenPassed);
    return Results.all(shut)
        .thenCompose(
            passed ->
                Results.all(sealedTopics().stream().flatMap(topic -> topic.seal(why).stream())));
  }

  /** For each partition, the position after the last record that it has acknowledged. */
  public Map<PartitionId, LogPosition> written() {
    var written = new LinkedHashMap<PartitionId, LogPosition>();
    sealedTopics().forEach(topic -> topic.written(written::put));
    return written;
  }

  /** Fails every record that has no outcome yet, and all that are sent later. */
  public void stop(SuvantoException why) {
    refuse(why);
    sealedTopics().forEach(topic -> topic.end(why));
    gates().forEach(Gate::stop);
  }

  /** Why no more records are taken, if that is so. */
  public @Nullable SuvantoException refusal() {
    return closedBy;
  }

  /** Refuses further records. Unlike {@link #stop}, it takes no lock. */
  public void refuse(SuvantoException why) {
    closedBy = why;
  }

  @Override
  void checkOpen() {
    var why = closedBy;
    if (why != null) {
      throw why;
    }
  }

  @Override
  synchronized TopicWriter writerFor(TopicInfo topic) {
    if (sealed) {
      checkOpen();
    }
    return topics.computeIfAbsent(topic.id(), id -> producer.newWriter(topic, author));
  }

  @Override
  SendBuffer buffer() {
    return producer.buffer();
  }

  private synchronized Sender<?, ?> newSender(Sender<?, ?> plain) {
    var gate = gates.computeIfAbsent(plain.topic(), topic -> producer.newGate(topic, this::note));
    return senders.computeIfAbsent(plain, absent -> plain.into(this, gate));
  }

  private synchronized List<Gate> gates() {
    return List.copyOf(gates.values());
  }

  private synchronized List<TopicWriter> sealedTopics() {
    sealed = true;
    return List.copyOf(topics.values());
  }

  @SuppressWarnings("ReferenceEquality") // It is that very refusal that is meant.
  private void note(SuvantoException failure) {
    if (failure != closedBy) {
      onFailure.accept(failure);
    }
  }
}
