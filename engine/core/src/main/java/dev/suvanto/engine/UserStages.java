package dev.suvanto.engine;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.stage.UserFuture;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The stages that users hold. They complete on a handler thread or on one that waits for them, so
 * that a callback cannot stall an actor, and none is left waiting for an engine that has stopped.
 */
final class UserStages {
  private record Waiting(UserFuture<?> outer, Executor executor) {}

  private final Executor handlers;
  private final Map<Object, Waiting> waiting = new LinkedHashMap<>();
  private boolean stopped;

  UserStages(Executor handlers) {
    this.handlers = handlers;
  }

  <T extends @Nullable Object> CompletionStage<T> handOver(CompletionStage<T> inner) {
    return handOver(inner, handlers);
  }

  <T extends @Nullable Object> CompletionStage<T> handOver(
      CompletionStage<T> inner, Executor executor) {
    var outer = new UserFuture<T>();
    var user = new Waiting(outer, executor);
    var ticket = new Object();
    synchronized (this) {
      if (stopped) {
        return CompletableFuture.failedStage(Failures.closed());
      }
      waiting.put(ticket, user);
    }
    inner.whenComplete(
        (value, failure) -> {
          if (!claim(ticket)) {
            return;
          }
          if (failure == null) {
            answer(user, () -> outer.complete(value));
          } else {
            fail(user, Failures.translate(failure));
          }
        });
    return outer;
  }

  void stop() {
    List<Waiting> unanswered;
    synchronized (this) {
      stopped = true;
      unanswered = List.copyOf(waiting.values());
      waiting.clear();
    }
    var failure = new OutcomeUnknownException("The engine stopped before it had answered.", null);
    unanswered.forEach(user -> fail(user, failure));
  }

  private synchronized boolean claim(Object ticket) {
    return waiting.remove(ticket) != null;
  }

  private void fail(Waiting user, SuvantoException failure) {
    answer(user, () -> user.outer.completeExceptionally(failure));
  }

  private void answer(Waiting user, Runnable step) {
    if (!user.outer.offerToWaiter(step)) {
      try {
        user.executor.execute(step);
      } catch (RejectedExecutionException shutDown) {
        handlers.execute(step);
      }
    }
  }
}
