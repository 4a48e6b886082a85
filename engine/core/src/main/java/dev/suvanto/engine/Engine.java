package dev.suvanto.engine;

import com.typesafe.config.Config;
import dev.suvanto.Handler;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.Transaction;
import dev.suvanto.Transactor;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.admin.Admin;
import dev.suvanto.engine.admin.EngineAdmin;
import dev.suvanto.engine.metrics.EngineMetrics;
import dev.suvanto.engine.table.Tables;
import dev.suvanto.metrics.Metrics;
import dev.suvanto.persistence.storage.Storage;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One life of an engine, on any stage and any storage. */
public final class Engine implements Suvanto {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

  private final EngineContext context;
  private final Storage storage;
  private final Tables tables;
  private final Supplier<CompletionStage<?>> afterClose;
  private final Duration shutdownTimeout;
  private final Once drained = new Once();
  private final Once handedOver = new Once();
  private final Once closed = new Once();
  private final Once stopped = new Once();
  private final Optional<Network> network;
  private volatile @Nullable RefusedException stoppedBy;

  private Engine(
      EngineContext context,
      Storage storage,
      Optional<Network> network,
      Supplier<CompletionStage<?>> afterClose) {
    this.network = network;
    this.afterClose = afterClose;
    this.context = context;
    this.storage = storage;
    tables = new Tables(context);
    shutdownTimeout = context.config().getDuration("suvanto.shutdown-timeout");
  }

  /** Starts an engine, which takes over the stage and the storage. Does not wait. */
  public static Engine start(
      Stage stage,
      Storage storage,
      Config config,
      Coordinators coordinators,
      Optional<Network> network) {
    return start(
        stage,
        storage,
        config,
        coordinators,
        network,
        () -> CompletableFuture.completedStage(stage));
  }

  static Engine start(
      Stage stage,
      Storage storage,
      Config config,
      Coordinators coordinators,
      Optional<Network> network,
      Supplier<CompletionStage<?>> afterClose) {
    var node = Node.start(stage, storage, config, coordinators, network);
    return new Engine(new EngineContext(node, config), storage, network, afterClose);
  }

  public EngineContext context() {
    return context;
  }

  @Override
  public <K, V> Topic<K, V> topic(TopicSpec<K, V> spec) {
    return context.topic(spec);
  }

  @Override
  public <K, V> Table<K, V> table(TopicSpec<K, V> spec) {
    return tables.open(context.bind(spec));
  }

  @Override
  public CompletionStage<Void> transact(Handler<Transaction> work) {
    return context.transactions().transact(work);
  }

  @Override
  public Transactor transactor(String id) {
    return context.transactions().open(id);
  }

  @Override
  public Transactor transactor(String id, Duration timeout) {
    return context.transactions().open(id, timeout);
  }

  @Override
  public Admin admin() {
    return new EngineAdmin(context);
  }

  @Override
  public Metrics metrics() {
    return EngineMetrics.of(this);
  }

  /** Whether its cluster has thrown it out. */
  public boolean isDowned() {
    return stoppedBy != null;
  }

  @Override
  public CompletionStage<Void> ready() {
    return context.toUser(context.node().started());
  }

  /** The first step of closing: readers finish what they have in hand, commit and leave. */
  CompletionStage<Void> drain() {
    return drained.run(() -> bounded("handlers to finish", context::drain));
  }

  /**
   * Other nodes take over what this one leads. One that was thrown out has been replaced already.
   */
  CompletionStage<Void> handOver() {
    return network.isEmpty() || stoppedBy != null
        ? CompletableFuture.completedStage(null)
        : handedOver.run(() -> bounded("other nodes to take over", context.node()::handOver));
  }

  /** Closes for a reason that {@link #whenClosed} will give, unless closing has begun. */
  synchronized void closeBecause(RefusedException reason) {
    if (!closed.begun.get() && !stopped.begun.get()) {
      LOG.error("{}", reason.getMessage());
      stoppedBy = reason;
      closeAsync();
    }
  }

  @Override
  public CompletionStage<Void> whenClosed() {
    return stopped
        .done
        .thenCompose(done -> closed.begun.get() ? closed.done : stopped.done)
        .thenRun(
            () -> {
              var reason = stoppedBy;
              if (reason != null) {
                throw reason;
              }
            });
  }

  @Override
  public CompletionStage<Void> closeAsync() {
    return closed.run(
        () ->
            drain()
                .thenCompose(done -> bounded("commits to end", context.transactions()::close))
                .thenCompose(done -> bounded("sends to be stored", context.producer()::close))
                .thenCompose(done -> handOver())
                .thenCompose(done -> bounded("logs to close", context.node()::close))
                .thenRun(() -> network.ifPresent(Network::close))
                .thenCompose(done -> crash())
                .thenCompose(done -> afterClose.get().thenAccept(ended -> {})));
  }

  /** Stops at once and writes nothing more, as a killed process would. */
  public CompletionStage<Void> crash() {
    var handlers = context.stage().executor(Lane.HANDLER);
    return stopped.run(() -> context.stage().stop().thenRunAsync(this::release, handlers));
  }

  /** Completes when the engine has stopped, by either way. */
  public CompletionStage<Void> whenStopped() {
    return stopped.done;
  }

  private void release() {
    tables.stop();
    context.stopped();
    context.node().release();
    Directories.close(storage);
  }

  /** Closing goes on whatever a step does: an unclean stop loses nothing that was acknowledged. */
  private CompletionStage<Void> bounded(String what, Supplier<CompletionStage<Void>> step) {
    if (stopped.begun.get()) {
      return whenStopped();
    }
    var over = new CompletableFuture<Void>();
    var timer =
        context
            .stage()
            .clock()
            .schedule(
                shutdownTimeout,
                () -> {
                  LOG.warn("Closing has waited {} for {}, and goes on", shutdownTimeout, what);
                  over.complete(null);
                });
    whenStopped().thenRun(() -> over.complete(null));
    CompletableFuture.completedStage(what)
        .thenCompose(begin -> step.get())
        .whenComplete(
            (done, failure) -> {
              if (failure != null) {
                LOG.warn("Closing met a failure while it waited for {}", what, failure);
              }
              timer.cancel();
              over.complete(null);
            });
    return over;
  }

  /** A step that runs once, however often it is asked for. */
  private static final class Once {
    final AtomicBoolean begun = new AtomicBoolean();
    final CompletableFuture<Void> done = new CompletableFuture<>();

    CompletionStage<Void> run(Supplier<CompletionStage<Void>> step) {
      if (!begun.getAndSet(true)) {
        step.get().whenComplete((result, failure) -> done.complete(null));
      }
      return done.copy();
    }
  }
}
