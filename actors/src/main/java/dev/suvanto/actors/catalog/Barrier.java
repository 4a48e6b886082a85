package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Gathers the calls of {@link Catalog#sync} that can share one question. Thread-safe. */
final class Barrier {
  private @Nullable CompletableFuture<Void> gathering;
  private @Nullable Fault shutBy;

  synchronized CompletionStage<Void> join() {
    if (shutBy != null) {
      return CompletableFuture.failedFuture(shutBy);
    }
    if (gathering == null) {
      gathering = new CompletableFuture<>();
    }
    return gathering.copy();
  }

  /** What all who have joined so far wait for. Those who come later wait for another. */
  synchronized @Nullable CompletableFuture<Void> take() {
    var taken = gathering;
    gathering = null;
    return taken;
  }

  void shut(Fault reason) {
    synchronized (this) {
      shutBy = shutBy == null ? reason : shutBy;
    }
    var last = take();
    if (last != null) {
      last.completeExceptionally(reason);
    }
  }
}
