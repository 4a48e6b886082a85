package dev.suvanto.engine.consumer;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs a subscription's tasks one at a time on handler threads. A task that sets off the next keeps
 * its thread, and its warm caches, for a while.
 */
final class Worker implements Executor {
  private static final int TASKS_PER_VISIT = 16;

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger unfinished = new AtomicInteger();
  private final Runnable visit = this::visit;
  private final Executor threads;

  Worker(Executor threads) {
    this.threads = threads;
  }

  /** The task must not throw. */
  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    if (unfinished.getAndIncrement() == 0) {
      threads.execute(visit);
    }
  }

  private void visit() {
    for (int i = 0; i < TASKS_PER_VISIT; i++) {
      tasks.remove().run();
      if (unfinished.decrementAndGet() == 0) {
        return;
      }
    }
    threads.execute(visit);
  }
}
