package dev.suvanto.actors.stage;

import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Real time, with one thread for its timers that sleeps until the next is due. */
final class SystemClock implements Clock, AutoCloseable {
  private final ScheduledThreadPoolExecutor timers =
      new ScheduledThreadPoolExecutor(
          1, SystemClock::newThread, new ThreadPoolExecutor.DiscardPolicy());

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
  public Cancellable schedule(Duration delay, Runnable task) {
    var timer = timers.schedule(task, delay.toMillis(), TimeUnit.MILLISECONDS);
    return () -> timer.cancel(false);
  }

  @Override
  public void close() {
    timers.shutdownNow();
  }
}
