package dev.suvanto.engine.transaction;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Subscription;
import dev.suvanto.Topic;
import dev.suvanto.Transaction;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.Claim;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.transaction.Participants;
import dev.suvanto.actors.transaction.ProducerEpoch;
import dev.suvanto.actors.transaction.Work;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.Failures;
import dev.suvanto.engine.producer.PreparedRecord;
import dev.suvanto.engine.producer.Sender;
import dev.suvanto.engine.producer.TransactionWriter;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Origin;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One transaction, from its first send to its outcome. Thread-safe.
 *
 * <p>Its first batches wait until it is committed, or for a millisecond. Nobody can read them
 * sooner, and a short transaction then costs one batch for each partition and at most one request
 * to enlist them all. Requests to the coordinator form a chain, which starts with its turn.
 */
public final class OpenTransaction implements Transaction {
  /** Completed by the producer when the earlier transactions have ended. */
  final CompletableFuture<Void> turn = new CompletableFuture<>();

  private final TransactionalProducer producer;
  private final EngineContext engine;
  private final Registration registration;
  private final TransactionWriter writer;
  private final CompletableFuture<Void> outcome = new CompletableFuture<>();
  private final Set<PartitionId> partitions = new LinkedHashSet<>();
  private final Stagings stagings = new Stagings();

  /** Whether the choice between a commit and an abort has been made. */
  private final AtomicBoolean decided = new AtomicBoolean();

  private CompletionStage<?> chain = turn;
  private CompletionStage<?> plain = completedFuture(null);
  private Set<PartitionId> toEnlist = new LinkedHashSet<>();
  private CompletableFuture<ProducerEpoch> nextEnlisting = new CompletableFuture<>();
  private volatile @Nullable ProducerEpoch stamp;
  private boolean committing;

  OpenTransaction(TransactionalProducer producer, EngineContext engine, Registration registration) {
    this.producer = producer;
    this.engine = engine;
    this.registration = registration;
    writer = engine.producer().newTransaction(this::admit, this::fail);
  }

  @Override
  public <K, V> CompletionStage<Position> send(
      Topic<K, V> topic, @Nullable K key, @Nullable V value) {
    var refusal = writer.refusal();
    return refusal != null ? failedFuture(refusal) : senderOf(topic).send(key, value);
  }

  @Override
  public <K, V> CompletionStage<Position> send(Topic<K, V> topic, Outgoing<K, V> record) {
    var refusal = writer.refusal();
    return refusal != null ? failedFuture(refusal) : senderOf(topic).send(record);
  }

  public void send(PreparedRecord record) {
    writer.send(record);
  }

  /**
   * Adds a whole batch, which must have records and fit its topic's {@code max.message.bytes}. The
   * builder is taken over. It counts against the send buffer, and a refusal aborts the transaction.
   * The stage gives the place of its first record, and promises nothing of the transaction.
   */
  public CompletionStage<Position> append(PartitionId partition, BatchBuilder records) {
    return writer.append(partition, records);
  }

  /**
   * Like {@link #append}, but outside the transaction: readers see the batch at once, and it stays
   * after an abort. The commit only waits for it, and is refused if it fails.
   */
  public void appendPlain(PartitionId partition, BatchBuilder records) {
    var stored = engine.producer().append(partition, records);
    synchronized (this) {
      checkNotCommitting();
      plain = plain.thenCombine(stored, (earlier, position) -> position);
    }
  }

  /** After the commit, the position past its last record in each partition, before the marker. */
  public Map<PartitionId, LogPosition> written() {
    return writer.written();
  }

  /** Commits positions with the transaction, if the claim still holds for them then. */
  public synchronized void stage(Claim claim, Map<PartitionId, LogPosition> positions) {
    checkNotCommitting();
    stagings.add(new Staging(claim, positions));
  }

  @Override
  public void consumed(Subscription member, Position handled) {
    if (!(member instanceof Claimant claimant)) {
      throw new IllegalArgumentException("The subscription was not made by an engine");
    }
    synchronized (this) {
      checkNotCommitting();
    }
    try {
      var staging = claimant.after(handled);
      stage(staging.claim(), staging.positions());
    } catch (Fault fault) {
      fail(fault);
    }
  }

  @Override
  public synchronized void consumed(String group, Position handled) {
    checkNotCommitting();
    stagings.add(requireNonNull(group), handled);
  }

  @Override
  public CompletionStage<Void> commit() {
    if (startCommitting()) {
      var sealed = writer.seal(producer.tooLate);
      // One thread then takes a small transaction through all its actors.
      engine.stage().executor(Lane.ENGINE).execute(() -> commitOnce(sealed));
    }
    return engine.toUser(outcome);
  }

  private void commitOnce(CompletionStage<?> sealed) {
    var staged = enlist(true);
    sealed
        .thenCompose(stored -> plain)
        .thenCompose(stored -> staged)
        .whenComplete(
            (ready, failure) -> {
              if (failure != null) {
                fail(failure);
              } else if (decided.compareAndSet(false, true)) {
                conclude(null);
              }
            });
  }

  @Override
  public CompletionStage<Void> abort() {
    abandon(new Fault(Fault.Kind.CONFLICT, "Its producer asked for that."));
    return engine.toUser(outcome.exceptionally(aborted -> null));
  }

  /** Aborts, unless a commit has been asked for. */
  synchronized void abandon(Throwable why) {
    if (!committing) {
      fail(why);
    }
  }

  /** Aborts, unless the commit has gone to the coordinator. It may be called with locks held. */
  void fail(Throwable why) {
    if (decided.compareAndSet(false, true)) {
      var refusal = aborted(why);
      writer.refuse(refusal);
      engine.stage().executor(Lane.ENGINE).execute(() -> conclude(refusal));
    }
  }

  /** Answers the sends that still wait, once the engine's actors have stopped. */
  void stopped() {
    decided.set(true);
    writer.stop(Failures.closed());
  }

  /** Lets the batches go that have been waiting to enlist their partitions. */
  void release() {
    enlist(false);
  }

  private <K, V> Sender<K, V> senderOf(Topic<K, V> topic) {
    return writer.senderLike(engine.senderOf(topic));
  }

  private void checkNotCommitting() {
    if (committing) {
      throw new IllegalStateException("The transaction has been told to commit");
    }
  }

  private synchronized boolean startCommitting() {
    boolean first = !committing;
    committing = true;
    return first && !decided.get();
  }

  private CompletionStage<Origin> admit(PartitionId partition) {
    CompletionStage<ProducerEpoch> enlisted;
    synchronized (this) {
      partitions.add(partition);
      toEnlist.add(partition);
      enlisted = nextEnlisting;
    }
    producer.releaseShortly();
    return enlisted.thenApply(known -> new Origin(known.producerId(), known.epoch(), 0));
  }

  /** Enlists the partitions that wait for it. At the commit it also stages the positions. */
  private CompletionStage<?> enlist(boolean atCommit) {
    var go = new CompletableFuture<Void>();
    CompletionStage<?> last;
    synchronized (this) {
      var more = new Participants(toEnlist, atCommit ? stagings.groups() : Set.of());
      if (more.isEmpty() || decided.get()) {
        return chain;
      }
      var waiting = nextEnlisting;
      toEnlist = new LinkedHashSet<>();
      nextEnlisting = new CompletableFuture<>();
      var before = chain;
      var enlisted = go.thenCompose(now -> before).thenCompose(free -> enlist(more));
      enlisted.whenComplete(
          (known, failure) -> {
            if (failure == null) {
              waiting.complete(known);
            } else {
              fail(failure);
            }
          });
      last =
          more.groups().isEmpty()
              ? enlisted
              : enlisted.thenCompose(
                  known -> stagings.stage(engine.node(), registration.id(), known));
      chain = last;
    }
    go.complete(null); // Outside the lock, since it may send batches there and then.
    return last;
  }

  private CompletionStage<ProducerEpoch> enlist(Participants more) {
    var known = stamp;
    return known != null
        ? registration.extend(known, more)
        : registration.begin(more).thenApply(given -> stamp = given);
  }

  /** Tells the coordinator, once the chain has ended, and passes the turn on. */
  private void conclude(@Nullable RefusedException refusal) {
    if (refusal != null) {
      writer.stop(refusal);
    }
    CompletionStage<?> last;
    Participants participants;
    synchronized (this) {
      last = chain;
      participants = new Participants(partitions, stagings.groups());
    }
    var work = new Work(participants, writer.written());
    last.handle((done, failure) -> Optional.ofNullable(stamp))
        .thenCompose(
            known ->
                known
                    .map(begun -> registration.end(begun, refusal == null, work, producer.insists))
                    .orElseGet(() -> completedFuture(null)))
        .whenComplete((ended, failure) -> finish(refusal, failure));
  }

  private void finish(@Nullable RefusedException refusal, @Nullable Throwable unended) {
    var fenced = registration.fenced();
    var fault = unended == null ? null : Fault.of(unended);
    // Registering again ends what the coordinator may still hold open, without its time-out.
    CompletionStage<?> settled = fault == null ? completedFuture(null) : registration.ensure();
    settled.whenComplete((done, failure) -> producer.ended(this));
    if (refusal == null && fault == null) {
      outcome.complete(null);
    } else if (refusal == null && fault != null && fault.kind() == Fault.Kind.OUTCOME_UNKNOWN) {
      outcome.completeExceptionally(fault);
    } else if (fenced.isPresent()) {
      outcome.completeExceptionally(fenced.get());
    } else if (fault != null && (refusal == null || isAfterEviction(refusal, fault))) {
      outcome.completeExceptionally(fault);
    } else {
      outcome.completeExceptionally(requireNonNull(refusal));
    }
  }

  /** A partition knows only that the transaction is over. The coordinator knows why. */
  private static boolean isAfterEviction(RefusedException refusal, Fault answer) {
    return answer.kind() == Fault.Kind.CONFLICT
        && refusal.getCause() instanceof RefusedException cause
        && cause.reason() == Reason.FENCED;
  }

  /** Whatever became of a send, the transaction is refused, and only a successor fences it. */
  private static RefusedException aborted(Throwable why) {
    var cause = Failures.translate(why);
    var reason = cause instanceof RefusedException refused ? refused.reason() : Reason.UNAVAILABLE;
    return new RefusedException(
        reason == Reason.FENCED ? Reason.CONFLICT : reason,
        "The transaction was aborted, and nothing of it is committed. " + cause.getMessage(),
        cause);
  }
}
