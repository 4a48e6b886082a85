package dev.suvanto.streams.task;

import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import java.time.Duration;

/** Gives a task a turn at a time. A busy task asks on every turn, and sets few timers. */
final class Alarm {
  private final Clock clock;
  private final Turns turns;
  private Cancellable timer = Cancellable.NOTHING;
  private long setForMs = Long.MAX_VALUE;

  Alarm(Clock clock, Turns turns) {
    this.clock = clock;
    this.turns = turns;
  }

  /** By the monotonic clock; {@code Long.MAX_VALUE} for never. */
  void noLaterThan(long dueMs) {
    if (dueMs < setForMs) {
      timer.cancel();
      setForMs = dueMs;
      timer =
          clock.schedule(
              Duration.ofMillis(Math.max(0, dueMs - clock.monotonicMs())),
              () -> turns.execute(() -> rang(dueMs)));
    }
  }

  private void rang(long dueMs) {
    if (setForMs == dueMs) {
      setForMs = Long.MAX_VALUE;
    }
  }

  void cancel() {
    timer.cancel();
  }
}
