package dev.suvanto.actors.routing;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.fault.Fault;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Lets a caller wait until this node knows all that the cluster had agreed on before the call. A
 * node that was cut off may believe in a leader that has been replaced; past the barrier it does
 * not. Callers share round trips, and a lone node needs none. Thread-safe.
 */
public final class Barrier {
  private final Catalog catalog;
  private final boolean clustered;
  private boolean running;

  /** For those who came after the round trip under way had begun. */
  private @Nullable CompletableFuture<Void> next;

  public Barrier(Catalog catalog, boolean clustered) {
    this.catalog = catalog;
    this.clustered = clustered;
  }

  public boolean isClustered() {
    return clustered;
  }

  /** Fails with {@code NOT_LEADER} if most of the cluster cannot be reached for some time. */
  public CompletionStage<Void> pass() {
    if (!clustered) {
      return CompletableFuture.completedFuture(null);
    }
    CompletableFuture<Void> passed;
    synchronized (this) {
      if (next == null) {
        next = new CompletableFuture<>();
      }
      passed = next;
      if (running) {
        return passed;
      }
      running = true;
    }
    run();
    return passed;
  }

  private void run() {
    CompletableFuture<Void> passed;
    synchronized (this) {
      passed = next;
      next = null;
      running = passed != null;
    }
    if (passed != null) {
      catalog.sync().whenComplete((synced, failure) -> finish(passed, failure));
    }
  }

  private void finish(CompletableFuture<Void> passed, @Nullable Throwable failure) {
    run();
    if (failure == null) {
      passed.complete(null);
      return;
    }
    var fault = Fault.of(failure);
    boolean passing =
        fault.kind() == Fault.Kind.UNAVAILABLE || fault.kind() == Fault.Kind.OUTCOME_UNKNOWN;
    passed.completeExceptionally(
        passing ? new Fault(Fault.Kind.NOT_LEADER, String.valueOf(fault.getMessage())) : fault);
  }
}
