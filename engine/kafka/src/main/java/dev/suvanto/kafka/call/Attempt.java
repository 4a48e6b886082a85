package dev.suvanto.kafka.call;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;

/** One part of a request, such as a topic or a partition, which fails without the others. */
public final class Attempt {
  private Attempt() {}

  /** Takes the step at once. Whether it throws or its stage fails, the result is the refusal's. */
  public static <T> CompletionStage<T> of(
      Supplier<? extends CompletionStage<T>> step, Function<Refusal, T> refused) {
    try {
      return step.get().exceptionally(failure -> refused.apply(Refusal.of(failure)));
    } catch (RuntimeException e) {
      return CompletableFuture.completedFuture(refused.apply(Refusal.of(e)));
    }
  }
}
