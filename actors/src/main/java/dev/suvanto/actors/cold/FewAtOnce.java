package dev.suvanto.actors.cold;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;

/**
 * Runs tasks in order of arrival on only a few of another executor's threads. Each task is a
 * reader's one open fetch or a follower's one read, which bounds the queue. Thread-safe.
 */
final class FewAtOnce implements Executor {
  private final Executor threads;
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private int free;

  FewAtOnce(Executor threads, int most) {
    this.threads = threads;
    free = most;
  }

  @Override
  public synchronized void execute(Runnable task) {
    if (free == 0) {
      waiting.add(task);
      return;
    }
    free--;
    threads.execute(
        () -> {
          try {
            task.run();
          } finally {
            ended();
          }
        });
  }

  private synchronized void ended() {
    free++;
    if (!waiting.isEmpty()) {
      execute(waiting.remove());
    }
  }
}
