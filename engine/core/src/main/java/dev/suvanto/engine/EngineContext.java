package dev.suvanto.engine;

import com.typesafe.config.Config;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.codec.Shape;
import dev.suvanto.codec.Shapes;
import dev.suvanto.engine.access.EngineAccess;
import dev.suvanto.engine.consumer.Consumers;
import dev.suvanto.engine.producer.Producer;
import dev.suvanto.engine.producer.Sender;
import dev.suvanto.engine.transaction.TransactionalProducers;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the parts of one engine share. Thread-safe. */
public final class EngineContext {
  private final Node node;
  private final Config config;
  private final Producer producer;
  private final UserStages userStages;
  private final Consumers consumers;
  private final TransactionalProducers transactions;
  private final Map<Object, Supplier<? extends CompletionStage<?>>> drains = new LinkedHashMap<>();
  private final Map<Class<?>, Object> parts = new HashMap<>();
  private boolean draining;
  private @Nullable EngineAccess access;

  EngineContext(Node node, Config config) {
    this.node = node;
    this.config = config;
    producer = new Producer(node, config);
    userStages = new UserStages(node.stage().executor(Lane.HANDLER));
    consumers = new Consumers(this);
    transactions = new TransactionalProducers(this);
  }

  public Node node() {
    return node;
  }

  public Stage stage() {
    return node.stage();
  }

  /** The whole configuration, in which Suvanto's part lies under {@code suvanto}. */
  public Config config() {
    return config;
  }

  public synchronized EngineAccess access() {
    if (access == null) {
      access = new EngineAccess(this);
    }
    return access;
  }

  /** This engine's one instance of a class of a module above core, made when first asked for. */
  public <T> T part(Class<T> type, Function<EngineContext, T> create) {
    synchronized (parts) {
      if (!parts.containsKey(type)) {
        parts.put(type, create.apply(this));
      }
      return type.cast(Objects.requireNonNull(parts.get(type)));
    }
  }

  /** The shapes that the catalog holds. */
  public Shapes shapes() {
    return hash -> node.catalog().state().shape(hash).map(text -> new Shape(hash, text));
  }

  /**
   * Makes a stage fit for users: it completes on a handler thread, fails with the API's exceptions,
   * and fails if the engine stops first.
   */
  public <T extends @Nullable Object> CompletionStage<T> toUser(CompletionStage<T> stage) {
    return userStages.handOver(stage);
  }

  /** Likewise, on an executor of the user's. */
  public <T extends @Nullable Object> CompletionStage<T> toUser(
      CompletionStage<T> stage, Executor executor) {
    return userStages.handOver(stage, executor);
  }

  /** Starts to create the topic, if it is missing, and to store its codecs' shapes. */
  public <K, V> TopicBinding<K, V> bind(TopicSpec<K, V> spec) {
    var binding = new TopicBinding<>(spec, node, shapes());
    binding.resolved();
    return binding;
  }

  public <K, V> Topic<K, V> topic(TopicSpec<K, V> spec) {
    var binding = bind(spec);
    return new TopicHandle<>(this, binding, producer.senderFor(binding));
  }

  /**
   * Registers work to finish before the engine closes; it can still send and commit. If the engine
   * is already closing, the work starts now. Cancel it once it is no longer needed.
   */
  public Cancellable onClose(Supplier<? extends CompletionStage<?>> drain) {
    var ticket = new Object();
    synchronized (this) {
      if (!draining) {
        drains.put(ticket, drain);
        return () -> forget(ticket);
      }
    }
    var unused = drain.get();
    return Cancellable.NOTHING;
  }

  /** Whether closing has begun. */
  public synchronized boolean isClosing() {
    return draining;
  }

  private synchronized void forget(Object ticket) {
    drains.remove(ticket);
  }

  CompletionStage<Void> drain() {
    List<Supplier<? extends CompletionStage<?>>> all;
    synchronized (this) {
      draining = true;
      all = List.copyOf(drains.values());
      drains.clear();
    }
    return CompletableFuture.allOf(
        all.stream()
            .map(drain -> drain.get().toCompletableFuture())
            .toArray(CompletableFuture<?>[]::new));
  }

  Consumers consumers() {
    return consumers;
  }

  public TransactionalProducers transactions() {
    return transactions;
  }

  /** The writing side of one of this engine's handles. */
  public <K, V> Sender<K, V> senderOf(Topic<K, V> topic) {
    if (topic instanceof TopicHandle<K, V> handle && handle.engine == this) {
      return handle.sender;
    }
    throw new IllegalArgumentException(topic + " is not a topic of this engine");
  }

  public Producer producer() {
    return producer;
  }

  /** Answers all who still wait, once the stage has stopped. */
  void stopped() {
    producer.abandon();
    transactions.stopped();
    userStages.stop();
  }
}
