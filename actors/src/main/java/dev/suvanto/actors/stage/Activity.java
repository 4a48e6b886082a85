package dev.suvanto.actors.stage;

import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * Counts tasks that are queued or running. A task that sets off another does so before it ends, so
 * the count reaches zero only when all the work is done.
 */
final class Activity {
  private final AtomicLong unfinished = new AtomicLong();
  private final Queue<CompletableFuture<Void>> waiting = new ConcurrentLinkedQueue<>();

  /** The threads of the pools whose tasks are counted here. */
  final Set<ForkJoinWorkerThread> threads = ConcurrentHashMap.newKeySet();

  /** Counts the task from now until the executor has run it. */
  void submit(Runnable task, Executor executor) {
    begin();
    try {
      executor.execute(
          () -> {
            try {
              task.run();
            } finally {
              end();
            }
          });
    } catch (RejectedExecutionException rejected) {
      end();
      throw rejected;
    }
  }

  void begin() {
    unfinished.incrementAndGet();
  }

  void end() {
    if (unfinished.decrementAndGet() == 0 && !waiting.isEmpty()) {
      wake();
    }
  }

  CompletionStage<Void> idle() {
    var idle = new CompletableFuture<Void>();
    waiting.add(idle);
    wake();
    return idle;
  }

  private void wake() {
    // The count is read after the waiter, so a waiter is never woken by an earlier quiet moment.
    for (var idle = waiting.peek(); idle != null && unfinished.get() == 0; idle = waiting.peek()) {
      waiting.removeIf(Predicate.isEqual(idle));
      idle.complete(null);
    }
  }
}
