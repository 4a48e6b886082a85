package dev.suvanto.engine.transaction;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.suvanto.Handler;
import dev.suvanto.Transaction;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.actors.transaction.Terms;
import dev.suvanto.engine.EngineContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The transactional producers of one engine. Thread-safe. */
public final class TransactionalProducers {
  /** How many transactions without an id can be under way at once. Others wait behind them. */
  private static final int MAX_POOLED = 64;

  private final EngineContext engine;
  private final Duration defaultTimeout;
  private final Set<TransactionalProducer> open = new LinkedHashSet<>();
  private final List<TransactionalProducer> pool = new ArrayList<>();

  /** Of those that are open, the last that was made for each id. */
  private final Map<String, TransactionalProducer> latest = new HashMap<>();

  private boolean closed;

  public TransactionalProducers(EngineContext engine) {
    this.engine = engine;
    defaultTimeout = engine.config().getDuration("suvanto.transactions.timeout");
  }

  /** Takes an id over, with {@code suvanto.transactions.timeout}. */
  public TransactionalProducer open(String id) {
    return open(id, defaultTimeout);
  }

  /** Takes an id over. A bad id or time-out fails {@code ready} and every commit. */
  public TransactionalProducer open(String id, Duration timeout) {
    requireNonNull(id);
    var terms = terms(Terms.Kind.NATIVE, timeout);
    var name = new CompletableFuture<String>();
    var producer = start(id, () -> name, terms, false);
    TransactionalProducer predecessor;
    synchronized (this) {
      predecessor = open.contains(producer) ? latest.put(id, producer) : null;
    }
    if (predecessor == null) {
      name.complete(id);
    } else {
      // Registrations can overtake each other, and the last to arrive holds the id.
      predecessor
          .afterStart()
          .thenRunAsync(() -> name.complete(id), engine.stage().executor(Lane.ENGINE));
      producer.succeed(predecessor);
    }
    return producer;
  }

  /**
   * A producer under a new id that starts with the label. Nothing can fence it, so it can always
   * learn a commit's outcome in the end.
   *
   * @param insists whether it waits for that end
   */
  public TransactionalProducer anonymous(String label, boolean insists) {
    return start(
        label,
        () -> engine.node().catalog().newProducerId().thenApply(unique -> label + "#" + unique),
        terms(Terms.Kind.ANONYMOUS, defaultTimeout),
        insists);
  }

  /** Runs a transaction on whichever pooled producer has the least to do. */
  public CompletionStage<Void> transact(Handler<Transaction> work) {
    return TransactionalProducer.complete(beginPooled(), work);
  }

  /** Aborts what is open, and completes when the commits under way have ended. */
  public CompletionStage<Void> close() {
    return Results.all(closeAll().stream().map(TransactionalProducer::shut)).thenAccept(all -> {});
  }

  /** Answers the sends that still wait, once the stage has stopped. */
  public void stopped() {
    closeAll().forEach(TransactionalProducer::stopped);
  }

  private OpenTransaction beginPooled() {
    synchronized (pool) {
      var least = pool.stream().min(Comparator.comparingInt(TransactionalProducer::load));
      if (least.isPresent() && (least.get().load() == 0 || pool.size() == MAX_POOLED)) {
        return least.get().begin();
      }
      var added = anonymous("transact", false);
      pool.add(added);
      return added.begin();
    }
  }

  private static Terms terms(Terms.Kind kind, Duration timeout) {
    return new Terms(kind, TimeUnit.MILLISECONDS.convert(timeout));
  }

  private TransactionalProducer start(
      String id, Supplier<CompletionStage<String>> name, Terms terms, boolean insists) {
    boolean late;
    TransactionalProducer producer;
    synchronized (this) {
      late = closed;
      Supplier<CompletionStage<String>> unlessLate =
          late ? () -> failedFuture(new Fault(Fault.Kind.CLOSED, "The engine is closed.")) : name;
      producer = new TransactionalProducer(engine, id, unlessLate, terms, insists, this::forget);
      if (!late) {
        open.add(producer);
      }
    }
    if (late) {
      producer.stopped();
    }
    producer.start();
    return producer;
  }

  private synchronized List<TransactionalProducer> closeAll() {
    closed = true;
    return List.copyOf(open);
  }

  private synchronized void forget(TransactionalProducer producer) {
    open.remove(producer);
    latest.remove(producer.id(), producer);
  }
}
