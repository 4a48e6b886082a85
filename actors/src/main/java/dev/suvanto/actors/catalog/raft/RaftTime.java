package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;

/**
 * The clock and the timers that MicroRaft sees. Its time never steps back, but it can be made to
 * leap ahead: MicroRaft counts its time-outs in whole seconds, and often we know sooner.
 */
final class RaftTime implements InstantSource {
  private final class Timer {
    final Runnable task;
    final long dueMs;
    Cancellable armed = () -> {};

    Timer(Runnable task, long dueMs) {
      this.task = task;
      this.dueMs = dueMs;
    }

    void arm(long delayMs) {
      armed.cancel();
      armed = clock.schedule(Duration.ofMillis(delayMs), () -> steps.execute(this::fire));
    }

    void fire() {
      if (timers.remove(this)) {
        task.run();
      }
    }
  }

  private final Clock clock;
  private final Executor steps;
  private final Set<Timer> timers = new LinkedHashSet<>();
  private long aheadMs;

  RaftTime(Clock clock, Executor steps) {
    this.clock = clock;
    this.steps = steps;
    // MicroRaft takes time 0 for when it last heard of a leader, which must be long ago.
    aheadMs = Duration.ofDays(1).toMillis() - clock.monotonicMs();
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(clock.monotonicMs() + aheadMs);
  }

  void schedule(Runnable task, long delayMs) {
    var timer = new Timer(task, millis() + delayMs);
    timers.add(timer);
    timer.arm(delayMs);
  }

  /** Moves the time at once. The timers that this passes fire after a pause. */
  void leap(long byMs, long pauseMs) {
    aheadMs += byMs;
    for (var timer : List.copyOf(timers)) {
      timer.arm(Math.max(pauseMs, timer.dueMs - millis()));
    }
  }

  void stop() {
    timers.forEach(timer -> timer.armed.cancel());
    timers.clear();
  }
}
