package dev.suvanto.engine.consumer;

import dev.suvanto.Entry;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Calls a handler with each entry once the stage of the one before has completed. */
record AsyncTarget<K, V>(Executor worker, Call<K, V> handler) implements Target<K, V> {
  /** Users' code that has finished an entry when its stage completes. */
  @FunctionalInterface
  interface Call<K, V> {
    CompletionStage<?> start(Entry<K, V> entry) throws Exception;
  }

  @Override
  public void take(Run<K, V> run) {
    worker.execute(() -> read(run));
  }

  private void read(Run<K, V> run) {
    try {
      while (run.next()) {
        var result = handler.start(run.entry()).toCompletableFuture();
        if (!result.isDone() || result.isCompletedExceptionally()) {
          result.whenComplete((value, failure) -> worker.execute(() -> resume(run, failure)));
          return;
        }
        run.finish();
      }
    } catch (Throwable failure) {
      run.fail(failure);
      return;
    }
    run.giveBack();
  }

  private void resume(Run<K, V> run, @Nullable Throwable failure) {
    if (failure == null) {
      run.finish();
      read(run);
    } else {
      run.fail(failure);
    }
  }
}
