package dev.suvanto.testkit;

import com.typesafe.config.Config;
import dev.suvanto.actors.stage.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadFactory;
import org.apache.pekko.actor.AbstractScheduler;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.event.LoggingAdapter;
import scala.concurrent.ExecutionContext;
import scala.concurrent.duration.FiniteDuration;

/** Pekko's timers on the engine's clock, so that the application and the engine share one time. */
final class VirtualScheduler extends AbstractScheduler {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final int TICKS_PER_SECOND = 1000;

  final ManualClock clock = new ManualClock(START.toEpochMilli());

  @SuppressWarnings("unused") // Pekko looks for these parameters, by reflection.
  VirtualScheduler(Config config, LoggingAdapter log, ThreadFactory threads) {}

  @Override
  public Cancellable scheduleOnce(FiniteDuration delay, Runnable task, ExecutionContext executor) {
    return new Timer(task, executor, 0).arm(delay.toMillis());
  }

  @Override
  @SuppressWarnings("deprecation") // Callers should not use it, but a scheduler must have it.
  public Cancellable schedule(
      FiniteDuration delay, FiniteDuration interval, Runnable task, ExecutionContext executor) {
    return new Timer(task, executor, Math.max(1, interval.toMillis())).arm(delay.toMillis());
  }

  @Override
  public double maxFrequency() {
    return TICKS_PER_SECOND;
  }

  private final class Timer implements Cancellable {
    private final Runnable task;
    private final ExecutionContext executor;
    private final long intervalMs;
    private Runnable disarm = () -> {};
    private boolean cancelled;
    private boolean spent;

    Timer(Runnable task, ExecutionContext executor, long intervalMs) {
      this.task = task;
      this.executor = executor;
      this.intervalMs = intervalMs;
    }

    synchronized Timer arm(long delayMs) {
      disarm = clock.schedule(Duration.ofMillis(delayMs), this::fire)::cancel;
      return this;
    }

    private void fire() {
      synchronized (this) {
        if (cancelled) {
          return;
        }
        spent = intervalMs == 0;
        if (!spent) {
          arm(intervalMs);
        }
      }
      executor.execute(task);
    }

    @Override
    public synchronized boolean cancel() {
      if (cancelled || spent) {
        return false;
      }
      cancelled = true;
      disarm.run();
      return true;
    }

    @Override
    public synchronized boolean isCancelled() {
      return cancelled;
    }
  }
}
