package dev.suvanto.actors.routing;

import dev.suvanto.actors.fault.Fault;
import java.util.concurrent.CompletableFuture;

/** Hears what becomes of one request, on one of the engine's threads. It must not block. */
public interface Reply<A> {
  /** An answer that others follow. A request that is made again may repeat these. */
  default void interim(A answer) {}

  void last(A answer);

  void failed(Fault fault);

  static <A> Reply<A> unheard() {
    return completing(new CompletableFuture<>());
  }

  static <A> Reply<A> completing(CompletableFuture<A> future) {
    return new Reply<>() {
      @Override
      public void last(A answer) {
        future.complete(answer);
      }

      @Override
      public void failed(Fault fault) {
        future.completeExceptionally(fault);
      }
    };
  }
}
