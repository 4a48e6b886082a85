package dev.suvanto.bench.survey;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Several clients at once. */
final class Threads {
  private Threads() {}

  /** Gives each thread its number, and returns when all have ended. */
  static void run(int count, IntConsumer work) {
    IntStream.range(0, count)
        .mapToObj(
            index ->
                CompletableFuture.runAsync(
                    () -> work.accept(index), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
