package dev.suvanto.engine.connector;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.RefusedException;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.Failures;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one {@link Attempt} after another, with waits that double, until the engine closes.
 * Thread-safe, and its stages are fit for users.
 */
public final class Supervision<A extends Attempt> {
  private static final Logger LOG = LoggerFactory.getLogger(Supervision.class);

  /** Where the supervised work stands. */
  public enum Phase {
    STARTING,
    RUNNING,
    RETRYING,
    STOPPED,
    FAILED
  }

  /** What it is doing, and why. */
  public record Condition(Phase phase, Optional<String> problem) {}

  /**
   * The waits between attempts.
   *
   * @param patience how long work that somebody waits for may go on failing
   */
  public record Waits(Duration first, Duration longest, Duration patience) {}

  /** What is supervised. */
  public interface Subject<A> {
    /** Comes before each attempt, and can fail in its place. */
    CompletionStage<?> admit();

    /** Runs on a handler thread, and may block. The counter is of all attempts' records. */
    A begin(LongAdder records);

    default void note(Condition condition) {}
  }

  private final EngineContext engine;
  private final String title;
  private final Waits waits;
  private final boolean once;
  private final Subject<A> subject;
  private final LongAdder records = new LongAdder();
  private final CompletableFuture<Void> started = new CompletableFuture<>();
  private final CompletableFuture<Void> stopping = new CompletableFuture<>();
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private volatile Condition condition = new Condition(Phase.STARTING, Optional.empty());
  private volatile @Nullable A attempt;

  /** The attempt that runs, or else the next. */
  private volatile CompletableFuture<A> nextReady = new CompletableFuture<>();

  // Only the end of an attempt uses these, and one ends after another.
  private int failures;
  private long recordsAtFailure;
  private long firstFailureMs;
  private long lastFailureMs;

  /**
   * Nothing runs before {@link #start}.
   *
   * @param title names it at the start of a sentence
   * @param once whether somebody waits for its end, so that it must not try for ever
   */
  public Supervision(
      EngineContext engine, String title, Waits waits, boolean once, Subject<A> subject) {
    this.engine = engine;
    this.title = title;
    this.waits = waits;
    this.once = once;
    this.subject = subject;
  }

  /**
   * Starts work that nobody watches, and starts it again a while after each failure, unless it has
   * been told to stop by then.
   */
  public static void keepRunning(
      EngineContext engine, Duration wait, Supplier<Supervision<?>> run) {
    if (engine.isClosing()) {
      return;
    }
    var started = run.get();
    started.done.whenComplete(
        (nothing, failure) -> {
          if (failure != null && !engine.isClosing()) {
            started
                .after(wait)
                .thenRun(
                    () -> {
                      if (!started.stopping.isDone()) {
                        keepRunning(engine, wait, run);
                      }
                    });
          }
        });
  }

  public void start() {
    var closing = engine.onClose(() -> stop().exceptionally(told -> null));
    done.whenComplete((nothing, why) -> closing.cancel());
    begin();
  }

  public CompletionStage<Void> started() {
    return engine.toUser(started);
  }

  public CompletionStage<Void> caughtUp() {
    return engine.toUser(catchUp());
  }

  public CompletionStage<Void> stop() {
    stopping.complete(null);
    running().ifPresent(Attempt::stop);
    return done();
  }

  public CompletionStage<Void> done() {
    return engine.toUser(done);
  }

  public Condition condition() {
    return condition;
  }

  public Optional<A> running() {
    return Optional.ofNullable(attempt);
  }

  public long records() {
    return records.sum();
  }

  private CompletionStage<Void> catchUp() {
    return nextReady.thenCompose(
        running ->
            running
                .caughtUp()
                .<Void>thenApply(reached -> null)
                .exceptionallyCompose(
                    failure -> after(waits.first()).thenCompose(waited -> catchUp())));
  }

  private void begin() {
    subject
        .admit()
        .thenComposeAsync(admitted -> attemptOnce(), engine.stage().executor(Lane.HANDLER))
        .whenComplete((nothing, failure) -> ended(failure));
  }

  private CompletionStage<Void> attemptOnce() {
    if (stopping.isDone()) {
      return completedFuture(null);
    }
    A begun = subject.begin(records);
    attempt = begun;
    if (stopping.isDone()) {
      begun.stop();
    }
    begun.ready().thenRun(() -> onReady(begun));
    return begun.done().thenApply(result -> null);
  }

  private void onReady(A ready) {
    CompletableFuture<A> awaited;
    synchronized (this) {
      if (!ready.equals(attempt)) {
        return;
      }
      become(Phase.RUNNING, null);
      awaited = nextReady;
    }
    started.complete(null);
    awaited.complete(ready);
  }

  private void ended(@Nullable Throwable failure) {
    synchronized (this) {
      attempt = null;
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
    boolean longAgo = !once && nowMs - lastFailureMs > 3 * waits.longest().toMillis();
    if (failures == 0 || gotOn || longAgo) {
      failures = 0;
      firstFailureMs = nowMs;
    }
    recordsAtFailure = records.sum();
    lastFailureMs = nowMs;
    if (once && nowMs - firstFailureMs >= waits.patience().toMillis()) {
      finish(why);
      return;
    }
    double doubledMs = Math.scalb((double) waits.first().toMillis(), failures++);
    var longest = once ? waits.patience().dividedBy(8) : waits.longest();
    become(Phase.RETRYING, why);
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
    become(why == null ? Phase.STOPPED : Phase.FAILED, why);
    if (why == null) {
      started.complete(null);
      nextReady.completeExceptionally(
          new RefusedException(RefusedException.Reason.CLOSED, title + " has stopped."));
      done.complete(null);
    } else {
      started.completeExceptionally(why);
      nextReady.completeExceptionally(why);
      done.completeExceptionally(why);
    }
  }

  private void become(Phase phase, @Nullable Throwable why) {
    var next =
        new Condition(
            phase, Optional.ofNullable(why).map(cause -> String.valueOf(cause.getMessage())));
    if (!next.equals(condition)) {
      condition = next;
      subject.note(next);
      if (why != null) {
        String outlook = phase == Phase.FAILED ? "has failed" : "will try again";
        LOG.warn("{} {}: {}", title, outlook, why.getMessage());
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
