package dev.suvanto.sql.connector;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.Failures;
import dev.suvanto.sql.Connector;
import dev.suvanto.sql.ConnectorStatus;
import dev.suvanto.sql.ConnectorStatus.State;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.connection.SqlFailures;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one {@link Life} of a connector after another, with waits that double. Thread-safe. */
public final class Supervisor implements Connector {
  private static final Logger LOG = LoggerFactory.getLogger(Connector.class);

  /** What this instance is doing, and why. */
  record Condition(State state, Optional<String> problem) {}

  final Identity identity;
  final LongAdder records = new LongAdder();

  private final EngineContext engine;
  private final Registry registry;
  private final SqlSettings settings;
  private final Database database;
  private final boolean once;
  private final Life.Factory lives;
  private final CompletableFuture<Void> started = new CompletableFuture<>();
  private final CompletableFuture<Void> stopping = new CompletableFuture<>();
  private final CompletableFuture<Void> done = new CompletableFuture<>();

  private volatile Condition condition = new Condition(State.STARTING, Optional.empty());
  private volatile @Nullable Life life;

  /** The life that runs, or else the next. */
  private volatile CompletableFuture<Life> nextReady = new CompletableFuture<>();

  // Only the end of a life uses these, and one ends after another.
  private int failures;
  private long recordsAtFailure;
  private long firstFailureMs;
  private long lastFailureMs;

  private Supervisor(
      Suvanto engine, Identity identity, Database database, boolean once, Life.Factory lives) {
    this.engine = ((Engine) engine).context();
    this.identity = identity;
    this.database = database;
    this.once = once;
    this.lives = lives;
    registry = Registry.of(engine);
    settings = SqlSettings.of(this.engine.config());
  }

  /**
   * Starts a connector without waiting.
   *
   * @param once whether somebody waits for its end, so that it must not try for ever
   */
  public static Connector start(
      Suvanto engine, Identity identity, Database database, boolean once, Life.Factory lives) {
    var supervisor = new Supervisor(engine, identity, database, once, lives);
    supervisor.registry.add(supervisor);
    var closing = supervisor.engine.onClose(() -> supervisor.stop().exceptionally(told -> null));
    supervisor.done.whenComplete((nothing, why) -> closing.cancel());
    supervisor.begin();
    return supervisor;
  }

  @Override
  public String name() {
    return identity.name();
  }

  @Override
  public CompletionStage<Void> started() {
    return engine.toUser(started);
  }

  @Override
  public CompletionStage<Void> caughtUp() {
    return engine.toUser(catchUp());
  }

  @Override
  public CompletionStage<ConnectorStatus> status() {
    return registry.status(this);
  }

  @Override
  public void resume() {
    var running = life;
    if (running != null) {
      running.resume();
    }
  }

  @Override
  public CompletionStage<Void> stop() {
    stopping.complete(null);
    var running = life;
    if (running != null) {
      running.stop();
    }
    return done();
  }

  @Override
  public CompletionStage<Void> done() {
    return engine.toUser(done);
  }

  Condition condition() {
    return condition;
  }

  OptionalLong lag() {
    var running = life;
    return running == null ? OptionalLong.empty() : running.lag();
  }

  private CompletionStage<Void> catchUp() {
    return nextReady.thenCompose(
        running ->
            running
                .caughtUp()
                .<Void>thenApply(reached -> null)
                .exceptionallyCompose(
                    failure -> after(settings.firstWait()).thenCompose(waited -> catchUp())));
  }

  private void begin() {
    registry
        .admit(identity)
        .thenComposeAsync(admitted -> live(), engine.stage().executor(Lane.HANDLER))
        .whenComplete((nothing, failure) -> ended(failure));
  }

  private CompletionStage<Void> live() {
    if (stopping.isDone()) {
      return completedFuture(null);
    }
    Life begun;
    try {
      begun = lives.begin(records);
    } catch (SQLException e) {
      throw SqlFailures.explain(database, e);
    }
    life = begun;
    if (stopping.isDone()) {
      begun.stop();
    }
    begun.ready().thenRun(() -> onReady(begun));
    return begun.done().thenApply(result -> null);
  }

  private void onReady(Life ready) {
    CompletableFuture<Life> awaited;
    synchronized (this) {
      if (!ready.equals(life)) {
        return;
      }
      become(State.RUNNING, null);
      awaited = nextReady;
    }
    started.complete(null);
    awaited.complete(ready);
  }

  private void ended(@Nullable Throwable failure) {
    synchronized (this) {
      life = null;
      if (nextReady.isDone()) {
        nextReady = new CompletableFuture<>();
      }
    }
    Throwable why = failure == null ? null : Failures.translate(failure);
    if (why == null || !passes(why)) {
      finish(why);
    } else if (stopping.isDone()) {
      finish(once ? why : null);
    } else {
      retry(why);
    }
  }

  private void retry(Throwable why) {
    long nowMs = engine.stage().clock().monotonicMs();
    boolean gotOn = records.sum() > recordsAtFailure;
    boolean longAgo = !once && nowMs - lastFailureMs > 3 * settings.longestWait().toMillis();
    if (failures == 0 || gotOn || longAgo) {
      failures = 0;
      firstFailureMs = nowMs;
    }
    recordsAtFailure = records.sum();
    lastFailureMs = nowMs;
    if (once && nowMs - firstFailureMs >= settings.patience().toMillis()) {
      finish(why);
      return;
    }
    double doubledMs = Math.scalb((double) settings.firstWait().toMillis(), failures++);
    var longest = once ? settings.patience().dividedBy(8) : settings.longestWait();
    become(State.RETRYING, why);
    after(Duration.ofMillis((long) Math.min(doubledMs, (double) longest.toMillis())))
        .acceptEither(stopping, nothing -> {})
        .thenRun(
            () -> {
              if (stopping.isDone()) {
                finish(once ? why : null);
              } else {
                begin();
              }
            });
  }

  private void finish(@Nullable Throwable why) {
    become(why == null ? State.STOPPED : State.FAILED, why);
    if (why == null) {
      started.complete(null);
      nextReady.completeExceptionally(
          new RefusedException(
              RefusedException.Reason.CLOSED, "Connector '" + name() + "' has stopped."));
      done.complete(null);
    } else {
      started.completeExceptionally(why);
      nextReady.completeExceptionally(why);
      done.completeExceptionally(why);
    }
  }

  private void become(State state, @Nullable Throwable why) {
    var next =
        new Condition(
            state, Optional.ofNullable(why).map(cause -> String.valueOf(cause.getMessage())));
    if (!next.equals(condition)) {
      condition = next;
      registry.note(identity, next);
      if (why != null) {
        String outlook = state == State.FAILED ? "has failed" : "will try again";
        LOG.warn("Connector '{}' {}: {}", name(), outlook, why.getMessage());
      }
    }
  }

  private CompletableFuture<Void> after(Duration wait) {
    var over = new CompletableFuture<Void>();
    engine.stage().clock().schedule(wait, () -> over.complete(null));
    return over;
  }

  private static boolean passes(Throwable why) {
    return why instanceof OutcomeUnknownException
        || (why instanceof RefusedException refused
            && (refused.reason() == RefusedException.Reason.UNAVAILABLE
                || refused.reason() == RefusedException.Reason.FENCED));
  }
}
