package dev.suvanto.engine.journal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The next elements of a query. Its caller waits for each stage before the next call. */
abstract class Cursor<T> {
  private CompletableFuture<?> awaited = completedFuture(this);
  private boolean cancelled;

  /** Some elements, which may be none, or nothing at the end. */
  abstract CompletionStage<Optional<List<T>>> next();

  /** Withdraws the question that waits for an event, from any thread. */
  final synchronized void cancel() {
    cancelled = true;
    awaited.cancel(false);
  }

  /** Names the future that {@link #cancel} cancels. */
  final synchronized <R> CompletableFuture<R> await(CompletableFuture<R> answer) {
    awaited = answer;
    if (cancelled) {
      answer.cancel(false);
    }
    return answer;
  }

  final CompletionStage<Optional<List<T>>> end() {
    return completedFuture(Optional.empty());
  }
}
