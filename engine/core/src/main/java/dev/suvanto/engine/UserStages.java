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
import org.jspecify.annotations.Nullable;

/**
 * The stages that users hold. They complete on a handler thread or on one that waits for them, so
 * that a callback cannot stall an actor, and none is left waiting for an engine that has stopped.
 */
final class UserStages {
  private final Executor handlers;
  private final Map<Object, UserFuture<?>> waiting = new LinkedHashMap<>();
  private boolean stopped;

  UserStages(Executor handlers) {
    this.handlers = handlers;
  }

  <T extends @Nullable Object> CompletionStage<T> handOver(CompletionStage<T> inner) {
    var outer = new UserFuture<T>();
    var ticket = new Object();
    synchronized (this) {
      if (stopped) {
        return CompletableFuture.failedStage(Failures.closed());
      }
      waiting.put(ticket, outer);
    }
    inner.whenComplete(
        (value, failure) -> {
          if (!claim(ticket)) {
            return;
          }
          if (failure == null) {
            answer(outer, () -> outer.complete(value));
          } else {
            fail(outer, Failures.translate(failure));
          }
        });
    return outer;
  }

  void stop() {
    List<UserFuture<?>> unanswered;
    synchronized (this) {
      stopped = true;
      unanswered = List.copyOf(waiting.values());
      waiting.clear();
    }
    var failure = new OutcomeUnknownException("The engine stopped before it had answered.", null);
    unanswered.forEach(outer -> fail(outer, failure));
  }

  private synchronized boolean claim(Object ticket) {
    return waiting.remove(ticket) != null;
  }

  private void fail(UserFuture<?> outer, SuvantoException failure) {
    answer(outer, () -> outer.completeExceptionally(failure));
  }

  private void answer(UserFuture<?> outer, Runnable step) {
    if (!outer.offerToWaiter(step)) {
      handlers.execute(step);
    }
  }
}
