package dev.suvanto.engine.producer;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.MemoryShare;
import dev.suvanto.engine.Failures;
import dev.suvanto.engine.TopicBinding;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** All the writing of one engine. Thread-safe. */
public final class Producer {
  private final Node node;
  private final SendBuffer buffer;
  private final Duration deliveryTimeout;
  private final Duration leaderWait;
  private final Map<UUID, TopicWriter> writers = new LinkedHashMap<>();

  /** A gate holds its own key, so an entry lasts as long as some handle or writer uses it. */
  private final Map<String, WeakReference<Gate>> gates = new WeakHashMap<>();

  private CatalogState watched = CatalogState.EMPTY;
  private volatile boolean closing;
  private boolean stopped;

  public Producer(Node node, Config config) {
    this.node = node;
    deliveryTimeout = config.getDuration("suvanto.producer.delivery-timeout");
    leaderWait = config.getDuration("suvanto.routing.leader-wait");
    buffer =
        new SendBuffer(
            MemoryShare.bytes(config, "suvanto.producer.buffer-size", 4),
            node.stage().executor(Lane.HANDLER));
    node.catalog().watch(this::forgetDeleted);
  }

  public <K, V> Sender<K, V> senderFor(TopicBinding<K, V> binding) {
    var encoder = new Encoder<>(binding, node.stage().clock());
    return new Sender<>(this, binding, encoder, gateOf(binding.spec().name()));
  }

  public SendBuffer buffer() {
    return buffer;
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

  void checkOpen() {
    if (closing) {
      throw Failures.closed();
    }
  }

  synchronized TopicWriter writerFor(TopicInfo topic) {
    if (stopped) {
      throw Failures.closed();
    }
    var known = writers.get(topic.id());
    if (known != null) {
      return known;
    }
    var gate = gateOf(topic.name());
    var flood = new Flood(node.stage());
    var writer =
        new TopicWriter(
            topic,
            node.catalog(),
            partition ->
                new PartitionWriter(
                    partition, node, buffer, flood, deliveryTimeout, leaderWait, gate::note));
    if (node.catalog().state().topic(topic.id()).isPresent()) {
      writers.put(topic.id(), writer);
    }
    return writer;
  }

  CompletionStage<Void> whenSettled(String topic) {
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
      gate = new Gate(topic, new Callbacks(node.stage()));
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
