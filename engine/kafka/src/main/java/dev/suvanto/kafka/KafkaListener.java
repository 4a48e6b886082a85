package dev.suvanto.kafka;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.Failures;
import dev.suvanto.engine.metrics.EngineMetrics;
import dev.suvanto.kafka.cluster.Brokers;
import dev.suvanto.kafka.connection.Acceptor;
import dev.suvanto.kafka.connection.Budget;
import dev.suvanto.kafka.connection.Gate;
import dev.suvanto.metrics.Metric;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Serves Kafka's protocol for one engine, so that Kafka's clients and tools can use its topics,
 * groups and transactions. A write is acknowledged once it is as durable as its topic asks,
 * whatever the client's {@code acks}. TLS, users and rules are those of {@code suvanto.access}. The
 * listener closes with its engine. Thread-safe.
 *
 * <p>An engine has at most one. Setting {@code suvanto.kafka.listen} starts it with the engine.
 */
public final class KafkaListener {
  private static final Map<Suvanto, KafkaListener> OPEN = new ConcurrentHashMap<>();
  private static final Duration ADVERTISE_PAUSE = Duration.ofSeconds(1);

  private final Engine engine;
  private final EngineContext context;
  private final ListenerSettings settings;
  private final Acceptor acceptor;
  private final NodeAddress advertised;
  private final CompletableFuture<Void> serving = new CompletableFuture<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private final AtomicBoolean closing = new AtomicBoolean();

  private KafkaListener(Engine engine, ListenerSettings settings, Acceptor acceptor) {
    this.engine = engine;
    this.settings = settings;
    this.acceptor = acceptor;
    context = engine.context();
    advertised = settings.advertised(acceptor.port());
  }

  /**
   * Listens at {@code HOST:PORT}, where port 0 takes any free one. Clients can connect as soon as
   * this returns, and are answered once the engine is ready.
   *
   * @throws RefusedException if the address is malformed or taken, if it is not on loopback and
   *     {@code suvanto.access} does not allow that, or if the engine has a listener or is closed
   */
  public static KafkaListener start(Suvanto engine, String address) {
    try {
      var listener = bind((Engine) engine, address);
      listener.begin();
      return listener;
    } catch (Fault fault) {
      throw Failures.translate(fault);
    }
  }

  /** The engine's listener, however it was started. */
  public static Optional<KafkaListener> of(Suvanto engine) {
    return Optional.ofNullable(OPEN.get(engine));
  }

  private static KafkaListener bind(Engine engine, String address) {
    var settings = ListenerSettings.of(engine.context().config(), address);
    if (engine.context().isClosing()) {
      throw Failures.closed();
    }
    return OPEN.compute(
        engine,
        (key, earlier) -> {
          if (earlier != null) {
            throw new Fault(
                Fault.Kind.CONFLICT,
                "The engine already serves Kafka's protocol at %s. Use that listener, or close it first."
                    .formatted(earlier.advertised));
          }
          try {
            return new KafkaListener(
                engine, settings, Acceptor.bind(settings.bind(), settings.limits()));
          } catch (IOException e) {
            throw new Fault(
                Fault.Kind.UNAVAILABLE,
                "Kafka's protocol cannot be served at %s: %s. Choose another address, or stop what listens there."
                    .formatted(address, e.getMessage()),
                e);
          }
        });
  }

  private void begin() {
    Cancellable withEngine = context.onClose(this::close);
    closed.thenRun(withEngine::cancel);
    engine.whenStopped().thenRun(this::close);
    context
        .node()
        .catalog()
        .started()
        .thenAccept(session -> serve(session.nodeId()))
        .exceptionally(
            failure -> {
              serving.completeExceptionally(failure);
              close();
              return null;
            });
  }

  private void serve(int nodeId) {
    var brokers = new Brokers(context.node(), nodeId, advertised);
    var replies = new Budget(settings.limits().replyMemoryBytes());
    var gate = new Gate(settings.security(), context.access());
    var calls = Calls.of(context, settings, brokers, replies);
    var measured =
        EngineMetrics.of(engine)
            .add(
                sheet -> {
                  sheet.live(Metric.KAFKA_CONNECTIONS, acceptor::connections);
                  calls.counts().report(sheet);
                });
    closed.thenRun(measured::cancel);
    acceptor.serve(calls, gate, replies);
    advertise();
  }

  /** A cluster without a majority cannot take note, so this is repeated until it has. */
  private void advertise() {
    if (!closing.get()) {
      context
          .node()
          .catalog()
          .advertise(Optional.of(advertised))
          .whenComplete(
              (done, failure) -> {
                if (failure == null) {
                  serving.complete(null);
                } else {
                  context.stage().clock().schedule(ADVERTISE_PAUSE, this::advertise);
                }
              });
    }
  }

  /** The advertised {@code HOST:PORT}, for a client's {@code bootstrap.servers}. */
  public String bootstrapServers() {
    return advertised.toString();
  }

  /** Completes when clients are answered, and a cluster has this node's address. */
  public CompletionStage<Void> ready() {
    return context.toUser(serving);
  }

  /**
   * Closes every connection, and completes when the port is free. The engine runs on. A request
   * that was under way may or may not take effect, as when any broker stops. Safe to repeat.
   */
  public CompletionStage<Void> close() {
    if (!closing.getAndSet(true)) {
      serving.completeExceptionally(
          new Fault(Fault.Kind.CLOSED, "The Kafka listener closed before it was ready."));
      if (!context.isClosing() && !engine.whenStopped().toCompletableFuture().isDone()) {
        context.node().catalog().advertise(Optional.empty());
      }
      acceptor
          .close()
          .thenRun(
              () -> {
                OPEN.remove(engine);
                closed.complete(null);
              });
    }
    return closed.copy();
  }
}
