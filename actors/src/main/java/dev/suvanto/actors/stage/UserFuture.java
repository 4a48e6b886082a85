package dev.suvanto.actors.stage;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A future that the engine's threads never complete themselves. A thread that blocks on it does, or
 * else a handler thread, so a caller who waits is woken directly and not by a third thread.
 */
public final class UserFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  private static final CompletableFuture<Runnable> TOO_LATE = completedFuture(() -> {});

  /** Takes the step that completes this future to the first thread that blocks on it. */
  private final AtomicReference<@Nullable CompletableFuture<Runnable>> waiter =
      new AtomicReference<>();

  /**
   * Offers the step that completes this future to a thread that is blocked on it. If there is none,
   * the caller must have a handler thread take the step.
   */
  public boolean offerToWaiter(Runnable step) {
    var blocked = waiter.getAndSet(TOO_LATE);
    return blocked != null && blocked.complete(step);
  }

  @Override
  public T join() {
    enlist().join().run();
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    var step = enlist();
    try {
      step.get();
    } finally {
      withdraw(step);
    }
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    var step = enlist();
    try {
      step.get(timeout, unit);
    } finally {
      withdraw(step);
    }
    return super.get(timeout, unit);
  }

  private CompletableFuture<Runnable> enlist() {
    var step = new CompletableFuture<Runnable>();
    if (!waiter.compareAndSet(null, step)) {
      return TOO_LATE;
    }
    // Its holder may complete or cancel it.
    whenComplete((value, failure) -> step.complete(() -> {}));
    return step;
  }

  /** A waiter that gives up still takes a step that has reached it. */
  private static void withdraw(CompletableFuture<Runnable> step) {
    step.complete(() -> {});
    step.join().run();
  }
}
