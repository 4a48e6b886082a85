package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A change that somebody waits for, and how to read the answer from the state right after it. */
record Call<T>(Change change, Function<CatalogState, T> answer, CompletableFuture<T> reply) {

  void finish(Outcome outcome) {
    var refusal = outcome.refusal();
    if (refusal == null) {
      reply.complete(answer.apply(outcome.state()));
    } else {
      fail(refusal);
    }
  }

  void fail(Fault fault) {
    reply.completeExceptionally(fault);
  }
}
