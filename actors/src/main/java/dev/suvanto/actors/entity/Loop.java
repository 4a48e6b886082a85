package dev.suvanto.actors.entity;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A loop of steps that end later. It takes neither stack nor heap for the steps behind it. */
public final class Loop {
  private Loop() {}

  /** Takes steps, one at a time, while the condition holds. It fails as soon as one does. */
  public static CompletableFuture<Void> whilst(
      BooleanSupplier condition, Supplier<? extends CompletionStage<?>> step) {
    var done = new CompletableFuture<Void>();
    run(condition, step, done);
    return done;
  }

  private static void run(
      BooleanSupplier condition,
      Supplier<? extends CompletionStage<?>> step,
      CompletableFuture<Void> done) {
    try {
      while (condition.getAsBoolean()) {
        // Whoever comes second, this thread or the step's, goes on.
        var first = new AtomicBoolean(true);
        step.get()
            .whenComplete(
                (result, failure) -> {
                  if (failure != null) {
                    done.completeExceptionally(failure);
                  } else if (!first.getAndSet(false)) {
                    run(condition, step, done);
                  }
                });
        if (first.getAndSet(false)) {
          return;
        }
      }
      done.complete(null);
    } catch (RuntimeException e) {
      done.completeExceptionally(e);
    }
  }
}
