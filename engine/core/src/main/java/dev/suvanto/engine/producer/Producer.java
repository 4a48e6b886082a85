package dev.suvanto.engine.producer;

import com.typesafe.config.Config;
import dev.suvanto.Position;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.MemoryShare;
import dev.suvanto.engine.Failures;
import dev.suvanto.engine.TopicBinding;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Origin;
import java.lang.ref.WeakReference;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** All the writing of one engine. Thread-safe. */
public final class Producer extends Writers {
  private final Node node;
  private final Wiring wiring;
  private final Map<UUID, TopicWriter> writers = new LinkedHashMap<>();

  /** A gate holds its own key, so an entry lasts as long as some handle or writer uses it. */
  private final Map<String, WeakReference<Gate>> gates = new WeakHashMap<>();

  private CatalogState watched = CatalogState.EMPTY;
  private volatile boolean closing;
  private boolean stopped;

  public Producer(Node node, Config config) {
    this.node = node;
    wiring =
        new Wiring(
            node,
            new SendBuffer(
                MemoryShare.bytes(config, "suvanto.producer.buffer-size", 4),
                node.stage().executor(Lane.HANDLER)),
            config.getDuration("suvanto.producer.delivery-timeout").toMillis(),
            config.getDuration("suvanto.routing.leader-wait").toMillis());
    node.catalog().watch(this::forgetDeleted);
  }

  public <K, V> Sender<K, V> senderFor(TopicBinding<K, V> binding) {
    var encoder = new Encoder<>(binding, node.stage().clock());
    return new Sender<>(this, binding, encoder, gateOf(binding.spec().name()));
  }

  /** Takes over a filled builder, and sends it as one batch, outside any transaction. */
  public CompletionStage<Position> append(PartitionId partition, BatchBuilder records) {
    try {
      return writerFor(existingTopic(partition)).add(partition.index(), records).futureOf(0);
    } catch (SuvantoException e) {
      return CompletableFuture.failedStage(e);
    }
  }

  /**
   * A writer for one transaction.
   *
   * @param admission gives the stamp of a partition's first batch, once that may leave
   * @param onFailure told of each record that fails, with locks held
   */
  public TransactionWriter newTransaction(
      Function<PartitionId, CompletionStage<Origin>> admission,
      Consumer<SuvantoException> onFailure) {
    return new TransactionWriter(this, admission, onFailure);
  }

  @Override
  public SendBuffer buffer() {
    return wiring.buffer();
  }

  /** Refuses further sends, and completes when the earlier ones have their outcomes. */
  public CompletionStage<Void> close() {
    closing = true;
    return CompletableFuture.allOf(
            shutGates().stream().map(Gate::whenPassed).toArray(CompletableFuture<?>[]::new))
        .thenCompose(passed -> whenSettled(allWriters().stream()));
  }

  /** Fails every send that has no outcome yet. */
  public void abandon() {
    closing = true;
    synchronized (this) {
      stopped = true;
    }
    shutGates().forEach(Gate::stop);
    allWriters().forEach(TopicWriter::stop);
  }

  @Override
  void checkOpen() {
    if (closing) {
      throw Failures.closed();
    }
  }

  @Override
  synchronized TopicWriter writerFor(TopicInfo topic) {
    if (stopped) {
      throw Failures.closed();
    }
    var known = writers.get(topic.id());
    if (known != null) {
      return known;
    }
    var author = new Author(partition -> newOrigin(), false, gateOf(topic.name())::note);
    var writer = newWriter(topic, new Flood(node.stage()), author);
    if (node.catalog().state().topic(topic.id()).isPresent()) {
      writers.put(topic.id(), writer);
    }
    return writer;
  }

  /** A transaction's writer shares the topic's flood, since a short one could not notice it. */
  TopicWriter newWriter(TopicInfo topic, Author author) {
    return newWriter(topic, writerFor(topic).flood, author);
  }

  Gate newGate(String topic, Consumer<SuvantoException> onFailure) {
    return new Gate(topic, new Callbacks(node.stage()), onFailure);
  }

  TopicInfo existingTopic(PartitionId partition) {
    return node.catalog()
        .state()
        .topic(partition.topicId())
        .orElseThrow(() -> TopicWriter.deleted(partition.topic()));
  }

  private TopicWriter newWriter(TopicInfo topic, Flood flood, Author author) {
    return new TopicWriter(
        topic,
        node.catalog(),
        flood,
        partition -> new PartitionWriter(partition, wiring, flood, author));
  }

  private CompletionStage<Origin> newOrigin() {
    return node.catalog().newProducerId().thenApply(id -> new Origin(id, (short) 0, 0));
  }

  public CompletionStage<Void> whenSettled(String topic) {
    TopicWriter writer;
    synchronized (this) {
      writer = node.catalog().state().topic(topic).map(info -> writers.get(info.id())).orElse(null);
    }
    return whenSettled(Stream.ofNullable(writer));
  }

  private static CompletionStage<Void> whenSettled(Stream<TopicWriter> topics) {
    return Outcome.whenAllSettled(topics.flatMap(topic -> topic.unsettled().stream()));
  }

  private synchronized Gate gateOf(String topic) {
    var known = gates.get(topic);
    var gate = known == null ? null : known.get();
    if (gate == null) {
      gate = newGate(topic, failure -> {});
      gates.remove(topic);
      gates.put(topic, new WeakReference<>(gate));
    }
    return gate;
  }

  private synchronized List<Gate> shutGates() {
    return gates.values().stream()
        .map(WeakReference::get)
        .filter(Objects::nonNull)
        .filter(gate -> !gate.isOpen())
        .sorted(Comparator.comparing(Gate::topic))
        .toList();
  }

  private synchronized List<TopicWriter> allWriters() {
    return List.copyOf(writers.values());
  }

  private void forgetDeleted(CatalogState state) {
    List<TopicWriter> orphans;
    synchronized (this) {
      orphans =
          state.changedSince(watched).stream()
              .filter(id -> state.topic(id).isEmpty())
              .map(writers::remove)
              .filter(Objects::nonNull)
              .toList();
      watched = state;
    }
    orphans.forEach(TopicWriter::topicDeleted);
  }
}
