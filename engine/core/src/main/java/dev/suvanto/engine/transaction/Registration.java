package dev.suvanto.engine.transaction;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.transaction.Participants;
import dev.suvanto.actors.transaction.ProducerEpoch;
import dev.suvanto.actors.transaction.Terms;
import dev.suvanto.actors.transaction.Transactions;
import dev.suvanto.actors.transaction.Work;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a producer and its coordinator have agreed on. Only the transaction whose turn it is uses
 * it, and waits for each stage before the next call, so it needs no locks.
 *
 * <p>Whenever it cannot be sure what the coordinator holds, it registers again. That ends the last
 * transaction one way or the other and fences all that is still under way, so a doubt never leaks
 * into the next transaction.
 */
final class Registration {
  /** A coordinator that takes this long is waiting for a participant that is out of reach. */
  private static final long HELD_UP_MS = 2_000;

  private final Transactions coordinator;
  private final Clock clock;
  private final Supplier<CompletionStage<String>> name;
  private final Terms terms;
  private @Nullable String id;
  private @Nullable ProducerEpoch stamp;
  private Participants enlisted = Participants.NONE;
  private boolean sure;
  private long heardMs;
  private volatile @Nullable Fault fenced;
  private volatile boolean heldUp;

  Registration(Node node, Supplier<CompletionStage<String>> name, Terms terms) {
    this.name = name;
    this.terms = terms;
    coordinator = node.transactions();
    clock = node.stage().clock();
  }

  /** Only once it has been registered. */
  String id() {
    return requireNonNull(id);
  }

  /** Why it can never commit again, if so. Any thread may ask. */
  Optional<Fault> fenced() {
    return Optional.ofNullable(fenced);
  }

  /** A successor has been registered. Any thread may say so. */
  void fence(Fault why) {
    fenced = why;
  }

  /** Whether its last request was slow to be answered, as the next may be. Any thread may ask. */
  boolean isHeldUp() {
    return heldUp;
  }

  /** Registers, unless it is sure of its registration. */
  CompletionStage<ProducerEpoch> ensure() {
    var known = stamp;
    if (fenced != null) {
      return failedFuture(fenced);
    }
    if (known != null && sure && !known.isSpent()) {
      return completedFuture(known);
    }
    var previousId = known == null ? OptionalLong.empty() : OptionalLong.of(known.producerId());
    CompletionStage<String> named = id == null ? name.get() : completedFuture(id);
    return noting(
            named.thenCompose(
                given -> {
                  id = given;
                  return coordinator.register(given, terms, previousId);
                }))
        .thenApply(
            fresh -> {
              stamp = fresh;
              enlisted = Participants.NONE;
              sure = true;
              return fresh;
            });
  }

  /**
   * Gives the stamp of a new transaction. A producer that is busy with the same participants need
   * not ask. One that has been idle may have been timed out by a new coordinator, or have expired.
   */
  CompletionStage<ProducerEpoch> begin(Participants participants) {
    boolean recent = clock.monotonicMs() - heardMs < terms.timeoutMs() / 4;
    return ensure()
        .thenCompose(
            known ->
                recent && enlisted.includes(participants)
                    ? completedFuture(known)
                    : enlist(known, participants)
                        .exceptionallyCompose(failure -> beginAfresh(participants, failure)));
  }

  CompletionStage<ProducerEpoch> extend(ProducerEpoch transaction, Participants participants) {
    return enlisted.includes(participants)
        ? completedFuture(transaction)
        : enlist(transaction, participants);
  }

  CompletionStage<Void> end(ProducerEpoch transaction, boolean commit, Work work, boolean insists) {
    return noting(coordinator.end(id(), transaction, commit, work, insists))
        .thenRun(() -> stamp = transaction.next());
  }

  /** Spares the partitions an abort marker each, if the coordinator hears of it. */
  CompletionStage<Void> release() {
    var known = stamp;
    return known == null || !sure ? completedFuture(null) : coordinator.release(id(), known);
  }

  private CompletionStage<ProducerEpoch> beginAfresh(Participants participants, Throwable failure) {
    var kind = Fault.of(failure).kind();
    return kind == Fault.Kind.CONFLICT || kind == Fault.Kind.NOT_FOUND
        ? ensure().thenCompose(fresh -> enlist(fresh, participants))
        : failedFuture(failure);
  }

  private CompletionStage<ProducerEpoch> enlist(ProducerEpoch known, Participants participants) {
    return noting(coordinator.enlist(id(), known, participants))
        .thenApply(
            done -> {
              enlisted = enlisted.and(participants);
              return known;
            });
  }

  private <T extends @Nullable Object> CompletionStage<T> noting(CompletionStage<T> request) {
    long askedMs = clock.monotonicMs();
    return request.whenComplete(
        (answer, failure) -> {
          heldUp = clock.monotonicMs() - askedMs >= HELD_UP_MS;
          if (failure == null) {
            heardMs = askedMs;
            return;
          }
          sure = false;
          if (Fault.of(failure).kind() == Fault.Kind.FENCED) {
            fenced = Fault.of(failure);
          }
        });
  }
}
