package dev.suvanto.server.cli;

import dev.suvanto.server.endpoint.Printing;
import dev.suvanto.server.output.Messages;
import dev.suvanto.server.output.Results;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * The process as a command sees it.
 *
 * @param interrupted completes on Ctrl-C or a request to terminate
 */
record Console(
    InputStream in, Results results, Messages messages, CompletableFuture<Void> interrupted) {

  /** Waits for a result, and gives up if the user does. */
  <T> T await(CompletionStage<T> stage) {
    if (!finishes(stage)) {
      throw new CommandFailure("Interrupted before the engine had answered.");
    }
    return stage.toCompletableFuture().join();
  }

  /** Waits until all is printed; false if the user interrupts first. */
  boolean prints(CompletionStage<Printing> starting) {
    Printing printing = await(starting);
    boolean finished = finishes(printing.done());
    printing.finish();
    return finished;
  }

  void failIfInterrupted() {
    if (interrupted.isDone()) {
      throw new CommandFailure("Interrupted.");
    }
  }

  /** Waits for a stage to end in any way; false if the user interrupts first. */
  boolean finishes(CompletionStage<?> stage) {
    CompletableFuture<?> future = stage.toCompletableFuture();
    CompletableFuture.anyOf(future, interrupted).handle((result, failure) -> true).join();
    return future.isDone();
  }
}
