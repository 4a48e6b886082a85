package dev.suvanto.engine.producer;

import static dev.suvanto.engine.producer.Encoded.BY_KEY;
import static dev.suvanto.engine.producer.Encoded.NOW;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.engine.Failures;
import dev.suvanto.engine.TopicBinding;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The writing side of one topic handle. Thread-safe. */
public final class Sender<K, V> {
  /** About what the objects around a held record take. */
  private static final int HELD_OVERHEAD_BYTES = 256;

  private final Writers writers;
  private final TopicBinding<K, V> binding;
  private final Encoder<K, V> encoder;
  private final Gate gate;
  private final AtomicReference<Gate.@Nullable Failure> reported;
  private volatile @Nullable TopicWriter writer;

  Sender(Writers writers, TopicBinding<K, V> binding, Encoder<K, V> encoder, Gate gate) {
    this.writers = writers;
    this.binding = binding;
    this.encoder = encoder;
    this.gate = gate;
    reported = new AtomicReference<>(gate.lastFailure());
  }

  public CompletionStage<Position> send(@Nullable K key, @Nullable V value) {
    try {
      // The commonest send makes no object but its receipt.
      byte[] keyBytes = encoder.key(key);
      byte[] valueBytes = encoder.value(value);
      var ready = readyWriter();
      return ready != null
          ? ready.add(BY_KEY, NOW, keyBytes, valueBytes, List.of())
          : holdOne(new Encoded(BY_KEY, NOW, keyBytes, valueBytes, List.of()));
    } catch (SuvantoException e) {
      return refuse(e);
    }
  }

  public CompletionStage<Position> send(Outgoing<K, V> record) {
    try {
      return send(encoder.encode(record));
    } catch (SuvantoException e) {
      return refuse(e);
    }
  }

  public CompletionStage<List<Position>> sendAll(List<Outgoing<K, V>> records) {
    try {
      var encoded = records.stream().map(encoder::encode).toList();
      var ready = readyWriter();
      if (ready != null) {
        return addAll(ready, encoded);
      }
      var detached = encoded.stream().map(encoder::detach).toList();
      return hold(detached, topic -> addAll(topic, detached));
    } catch (SuvantoException e) {
      return refuse(e);
    }
  }

  public void check(Outgoing<K, V> record) {
    var known = knownWriter();
    if (known == null) {
      throw new RefusedException(
          RefusedException.Reason.UNAVAILABLE,
          "Topic '" + gate.topic() + "' cannot check a record yet. Wait for Topic.ready().");
    }
    known.check(encoder.encode(record));
  }

  /** {@code whenSettled} completes when all that is in the topic's batches has its outcome. */
  public CompletionStage<Void> flush(Function<String, CompletionStage<Void>> whenSettled) {
    return gate.whenPassed()
        .thenCompose(passed -> whenSettled.apply(gate.topic()))
        .thenRun(
            () -> {
              var latest = gate.lastFailure();
              if (reported.getAndSet(latest) != latest && latest != null) {
                throw latest.cause;
              }
            });
  }

  /**
   * Encodes a record for later, or throws why it is refused.
   *
   * @param ifUnchecked given the stage of the record's check, if its topic is not ready for that
   */
  public PreparedRecord prepare(
      Outgoing<K, V> record, Consumer<CompletionStage<Void>> ifUnchecked) {
    // Its time is read when it joins a batch, where a flood makes that cheap.
    var encoded = encoder.encode(record).detached(NOW);
    var known = knownWriter();
    if (known != null) {
      known.check(encoded);
    } else {
      ifUnchecked.accept(
          binding.resolved().thenAccept(topic -> writers.writerFor(topic).check(encoded)));
    }
    return new PreparedRecord(this, encoded);
  }

  String topic() {
    return gate.topic();
  }

  Sender<K, V> into(Writers others, Gate theirGate) {
    return new Sender<>(others, binding, encoder, theirGate);
  }

  CompletionStage<Position> send(Encoded record) {
    try {
      var ready = readyWriter();
      return ready != null ? ready.add(record) : holdOne(record);
    } catch (SuvantoException e) {
      return refuse(e);
    }
  }

  private CompletionStage<Position> holdOne(Encoded record) {
    var detached = encoder.detach(record);
    return hold(List.of(detached), topic -> topic.add(detached));
  }

  /** The topic's writer, unless this send has to queue at the gate. */
  private @Nullable TopicWriter readyWriter() {
    writers.checkOpen();
    return gate.isOpen() ? knownWriter() : null;
  }

  private @Nullable TopicWriter knownWriter() {
    var known = writer;
    if (known == null) {
      var topic = binding.resolved().toCompletableFuture();
      if (topic.isDone() && !topic.isCompletedExceptionally()) {
        known = writers.writerFor(topic.join());
        writer = known;
      }
    }
    return known;
  }

  private <T> CompletionStage<T> hold(
      List<Encoded> records, Function<TopicWriter, CompletionStage<T>> add) {
    long bytes = records.stream().mapToLong(r -> (long) r.maxBytes() + HELD_OVERHEAD_BYTES).sum();
    writers.buffer().reserve(bytes);
    var topic = binding.resolved().toCompletableFuture();
    var result = new CompletableFuture<CompletionStage<T>>();
    gate.hold(
        topic,
        () -> {
          writers.buffer().release(bytes);
          var sent = pass(topic, add);
          return () -> result.complete(sent);
        });
    return result.thenCompose(Function.identity());
  }

  private <T> CompletionStage<T> pass(
      CompletableFuture<TopicInfo> topic, Function<TopicWriter, CompletionStage<T>> add) {
    try {
      return topic.isDone()
          ? add.apply(writers.writerFor(topic.join()))
          : refuse(Failures.closed());
    } catch (RuntimeException e) {
      return refuse(Failures.beforeSending(e));
    }
  }

  private CompletionStage<List<Position>> addAll(TopicWriter topic, List<Encoded> records) {
    records.forEach(topic::check);
    var receipts = new ArrayList<Receipt>(records.size());
    SuvantoException refusal = null;
    try {
      records.forEach(record -> receipts.add(topic.add(record)));
    } catch (SuvantoException e) {
      gate.note(e);
      refusal = e;
    }
    return SentTogether.outcomeOf(receipts, records.size(), refusal);
  }

  private <T> CompletionStage<T> refuse(SuvantoException failure) {
    gate.note(failure);
    return failedFuture(failure);
  }
}
