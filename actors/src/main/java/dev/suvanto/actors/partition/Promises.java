package dev.suvanto.actors.partition;

import dev.suvanto.actors.fault.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The answers of a leader that wait for its replicas to have done something. */
final class Promises {
  private record Promise<T extends @Nullable Object>(
      BooleanSupplier isKept, CompletableFuture<T> replyTo, Supplier<T> answer) {
    boolean tryToAnswer() {
      boolean kept = isKept.getAsBoolean();
      if (kept) {
        replyTo.complete(answer.get());
      }
      return kept;
    }
  }

  /** Each stands for one request, whose sender waits for it. */
  private final List<Promise<?>> waiting = new ArrayList<>();

  <T extends @Nullable Object> void add(
      BooleanSupplier isKept, CompletableFuture<T> replyTo, Supplier<T> answer) {
    waiting.add(new Promise<>(isKept, replyTo, answer));
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  void answerThoseKept() {
    waiting.removeIf(Promise::tryToAnswer);
  }

  void failAll(Fault why) {
    waiting.forEach(promise -> promise.replyTo().completeExceptionally(why));
    waiting.clear();
  }
}
