package dev.suvanto.engine.transaction;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.suvanto.Handler;
import dev.suvanto.RefusedException;
import dev.suvanto.Transaction;
import dev.suvanto.Transactor;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.transaction.Terms;
import dev.suvanto.engine.EngineContext;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Gives one transactional id's transactions their turns. Thread-safe. */
public final class TransactionalProducer implements Transactor {
  private static final int MAX_UNFINISHED = 10_000;
  private static final Duration RELEASE_PATIENCE = Duration.ofSeconds(1);

  /** Whether a commit that may have arrived is repeated for as long as it takes. */
  final boolean insists;

  /** What a send after a commit is told. Made once, since a stack trace costs more than a send. */
  final RefusedException tooLate =
      new RefusedException(
          RefusedException.Reason.CONFLICT,
          "The transaction has been told to commit, so the record was not written. Begin another.");

  private final EngineContext engine;
  private final Clock clock;
  private final String id;
  private final long timeoutMs;
  private final Registration registration;
  private final Consumer<TransactionalProducer> onGone;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private final AtomicBoolean releasing = new AtomicBoolean();
  private final Deque<OpenTransaction> unfinished = new ArrayDeque<>();
  private final Alarm alarm;

  /** Whether the registration is in use: at first, then by the oldest transaction, and at last. */
  private boolean occupied = true;

  private long turnSinceMs;
  private boolean closing;

  TransactionalProducer(
      EngineContext engine,
      String id,
      Supplier<CompletionStage<String>> name,
      Terms terms,
      boolean insists,
      Consumer<TransactionalProducer> onGone) {
    this.engine = engine;
    this.id = id;
    this.insists = insists;
    this.onGone = onGone;
    clock = engine.stage().clock();
    timeoutMs = terms.timeoutMs();
    registration = new Registration(engine.node(), name, terms);
    alarm = new Alarm(clock, this::onAlarm);
  }

  void start() {
    registration
        .ensure()
        .whenComplete(
            (stamp, failure) -> {
              if (failure == null) {
                ready.complete(null);
              } else {
                ready.completeExceptionally(failure);
              }
              passTurn();
            });
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public CompletionStage<Void> ready() {
    return engine.toUser(ready);
  }

  /** Completes when the engine's send buffer is at least half empty. */
  public CompletionStage<Void> whenWritable() {
    return engine.producer().buffer().whenWritable();
  }

  @Override
  public OpenTransaction begin() {
    var transaction = new OpenTransaction(this, engine, registration);
    Fault refusal = null;
    boolean first = false;
    synchronized (this) {
      if (closing) {
        refusal = closedFault();
      } else if (registration.fenced().isPresent()) {
        refusal = registration.fenced().orElseThrow();
      } else if (unfinished.size() >= MAX_UNFINISHED) {
        refusal =
            new Fault(
                Fault.Kind.UNAVAILABLE,
                "Transactor '%s' has %,d unfinished transactions. Wait for their commits."
                    .formatted(id, MAX_UNFINISHED));
      } else {
        unfinished.add(transaction);
        first = !occupied;
        occupied = true;
      }
    }
    if (refusal != null) {
      transaction.fail(refusal);
      transaction.turn.complete(null);
    } else if (first) {
      passTurn();
    }
    return transaction;
  }

  @Override
  public CompletionStage<Void> transact(Handler<Transaction> work) {
    return complete(begin(), work);
  }

  static CompletionStage<Void> complete(Transaction transaction, Handler<Transaction> work) {
    try {
      work.handle(transaction);
    } catch (Throwable failure) {
      return transaction.abort().thenCompose(aborted -> failedFuture(failure));
    }
    return transaction.commit();
  }

  @Override
  public CompletionStage<Void> close() {
    return engine.toUser(shut()).exceptionally(stopped -> null);
  }

  CompletionStage<Void> shut() {
    boolean idle;
    synchronized (this) {
      closing = true;
      idle = !occupied;
      occupied = true;
    }
    transactions().forEach(transaction -> transaction.abandon(closedFault()));
    if (idle) {
      passTurn();
    }
    return closed;
  }

  /** Completes once its first registration has succeeded or failed. */
  CompletionStage<Void> afterStart() {
    return ready.exceptionally(failure -> null);
  }

  /** Once this one is registered, the other need not wait to hear from the coordinator. */
  void succeed(TransactionalProducer predecessor) {
    ready.thenRun(predecessor::fence);
  }

  private void fence() {
    registration.fence(
        new Fault(
            Fault.Kind.FENCED,
            "Transactional id '%s' has been taken over by a later transactor of this engine, so this one can commit nothing more. Use the later one."
                .formatted(id)));
    if (oldest().isEmpty()) {
      onGone.accept(this);
    }
  }

  void stopped() {
    synchronized (this) {
      closing = true;
    }
    transactions().forEach(OpenTransaction::stopped);
  }

  /** A transaction whose markers the coordinator may still be writing counts as unfinished. */
  synchronized int load() {
    return unfinished.size() + (registration.isHeldUp() ? 1 : 0);
  }

  /** One task serves all the transactions of a millisecond, and finds most of them committed. */
  void releaseShortly() {
    if (!releasing.getAndSet(true)) {
      engine
          .stage()
          .shortly(
              () -> {
                releasing.set(false);
                oldest().ifPresent(OpenTransaction::release);
              });
    }
  }

  void ended(OpenTransaction transaction) {
    boolean more;
    synchronized (this) {
      if (unfinished.peek() != transaction) {
        return; // It was refused at its beginning.
      }
      unfinished.remove();
      more = closing || !unfinished.isEmpty();
      occupied = more;
    }
    if (more) {
      // A task of its own, or a long line of empty transactions would fill the stack.
      engine.stage().executor(Lane.ENGINE).execute(this::passTurn);
    }
    // From here on it refuses to begin, so a stopping engine has nothing of it to answer.
    if (!more && registration.fenced().isPresent()) {
      onGone.accept(this);
    }
  }

  private void passTurn() {
    OpenTransaction next;
    boolean last;
    synchronized (this) {
      next = unfinished.peek();
      last = next == null && closing;
      occupied = next != null || closing;
      if (next != null) {
        turnSinceMs = clock.monotonicMs();
        alarm.ringWithin(timeoutMs);
      } else if (last) {
        alarm.clear();
      }
    }
    if (next != null) {
      next.turn.complete(null);
      next.release();
    } else if (last) {
      var limit = clock.schedule(RELEASE_PATIENCE, () -> closed.complete(null));
      closed.thenRun(limit::cancel).thenRun(() -> onGone.accept(this));
      registration.release().whenComplete((released, failure) -> closed.complete(null));
    }
  }

  private void onAlarm() {
    OpenTransaction overdue = null;
    synchronized (this) {
      alarm.clear();
      var oldest = unfinished.peek();
      if (oldest != null && oldest.turn.isDone()) {
        long leftMs = timeoutMs - (clock.monotonicMs() - turnSinceMs);
        if (leftMs > 0) {
          alarm.ringWithin(leftMs);
        } else {
          overdue = oldest;
        }
      }
    }
    if (overdue != null) {
      overdue.fail(
          new Fault(
              Fault.Kind.CONFLICT,
              "It was open for more than its time-out, %,d ms. Begin again, or raise the time-out."
                  .formatted(timeoutMs)));
    }
  }

  private synchronized Optional<OpenTransaction> oldest() {
    return Optional.ofNullable(unfinished.peek());
  }

  private synchronized List<OpenTransaction> transactions() {
    return List.copyOf(unfinished);
  }

  private Fault closedFault() {
    return new Fault(Fault.Kind.CLOSED, "Transactor '" + id + "' or its engine is closed.");
  }
}
