package dev.suvanto.actors.stage;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** Waiting for several results at once. */
public final class Results {
  private Results() {}

  /** The results in order, once every stage is done. It fails if any of them has. */
  public static <T> CompletionStage<List<T>> all(Stream<? extends CompletionStage<T>> stages) {
    List<CompletableFuture<T>> futures = stages.map(stage -> stage.toCompletableFuture()).toList();
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> futures.stream().map(CompletableFuture::join).toList());
  }
}
