package dev.suvanto.streams.task;

import dev.suvanto.streams.topology.OperatorContext.Timer;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.function.LongConsumer;

/** Callbacks on the wall clock, by their time and then in the order in which they were set. */
final class Timers {
  private record Pending(long timeMs, long number, LongConsumer callback) {}

  private final TreeSet<Pending> pending =
      new TreeSet<>(Comparator.comparingLong(Pending::timeMs).thenComparingLong(Pending::number));
  private long count;
  private long nextMs = Long.MAX_VALUE;

  Timer at(long timeMs, LongConsumer callback) {
    var timer = new Pending(timeMs, count++, callback);
    pending.add(timer);
    nextMs = Math.min(nextMs, timeMs);
    return () -> remove(timer);
  }

  /** {@code Long.MAX_VALUE} if there is none. */
  long nextMs() {
    return nextMs;
  }

  /** Runs the first callback if it is due, and says whether it was. */
  boolean fireOne(long nowMs) {
    if (nextMs > nowMs || pending.isEmpty()) {
      return false;
    }
    var timer = pending.first();
    remove(timer);
    timer.callback().accept(nowMs);
    return true;
  }

  private void remove(Pending timer) {
    pending.remove(timer);
    nextMs = pending.isEmpty() ? Long.MAX_VALUE : pending.first().timeMs();
  }
}
