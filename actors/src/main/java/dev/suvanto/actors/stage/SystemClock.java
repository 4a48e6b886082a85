package dev.suvanto.actors.stage;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Real time, with one thread for its timers that sleeps until the next is due. */
final class SystemClock implements Clock, AutoCloseable {
  private final ScheduledThreadPoolExecutor timers =
      new ScheduledThreadPoolExecutor(
          1, SystemClock::newThread, new ThreadPoolExecutor.DiscardPolicy());

  private final Set<Runnable> promised = ConcurrentHashMap.newKeySet();

  SystemClock() {
    timers.setRemoveOnCancelPolicy(true);
  }

  private static Thread newThread(Runnable task) {
    var thread = new Thread(task, "suvanto-timer");
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public long nowMs() {
    return System.currentTimeMillis();
  }

  @Override
  public long monotonicMs() {
    return System.nanoTime() / 1_000_000;
  }

  @Override
  public long monotonicNs() {
    return System.nanoTime();
  }

  @Override
  public Cancellable schedule(Duration delay, Runnable task) {
    var timer = timers.schedule(task, delay.toMillis(), TimeUnit.MILLISECONDS);
    return () -> timer.cancel(false);
  }

  /** Unlike a timer, the task is sure to run: closing only makes it come early. */
  void runAfter(Duration delay, Runnable task) {
    var once = new FutureTask<>(task, true);
    promised.add(once);
    schedule(
        delay,
        () -> {
          promised.remove(once);
          once.run();
        });
    if (timers.isShutdown()) {
      once.run();
    }
  }

  @Override
  public void close() {
    timers.shutdownNow();
    promised.forEach(Runnable::run);
  }
}
