package dev.suvanto.actors.stage;

import java.time.Duration;
import java.util.Comparator;
import java.util.TreeSet;

/** A clock that moves only when told to. Timers fire on the thread that moves it. */
public final class ManualClock implements Clock {
  private record Timer(long dueMs, long order, Runnable task) {}

  private final TreeSet<Timer> timers =
      new TreeSet<>(Comparator.comparingLong(Timer::dueMs).thenComparingLong(Timer::order));
  private long scheduled;
  private volatile long nowMs;

  public ManualClock(long startMs) {
    nowMs = startMs;
  }

  @Override
  public long nowMs() {
    return nowMs;
  }

  @Override
  public long monotonicMs() {
    return nowMs;
  }

  @Override
  public synchronized Cancellable schedule(Duration delay, Runnable task) {
    long delayMs = Math.min(Math.max(delay.toMillis(), 0), Long.MAX_VALUE - nowMs);
    var timer = new Timer(nowMs + delayMs, scheduled++, task);
    timers.add(timer);
    return () -> cancel(timer);
  }

  private synchronized void cancel(Timer timer) {
    timers.remove(timer);
  }

  /**
   * Moves the clock, stopping at each timer on the way. {@code settle} runs before the first and
   * after each, and should return when the work that the timer set off is done.
   */
  public void advance(Duration duration, Runnable settle) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("The clock cannot go back by " + duration.negated() + ".");
    }
    long targetMs = nowMs + duration.toMillis();
    do {
      settle.run();
    } while (fireNext(targetMs));
    moveTo(targetMs);
  }

  /** Moves to the earliest timer and fires it, unless none is due by {@code limitMs}. */
  public boolean fireNext(long limitMs) {
    Timer timer;
    synchronized (this) {
      if (timers.isEmpty() || timers.first().dueMs() > limitMs) {
        return false;
      }
      timer = timers.first();
      timers.remove(timer);
      moveTo(timer.dueMs());
    }
    timer.task().run();
    return true;
  }

  private synchronized void moveTo(long timeMs) {
    nowMs = Math.max(nowMs, timeMs);
  }
}
