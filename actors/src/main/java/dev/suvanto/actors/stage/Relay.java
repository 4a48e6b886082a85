package dev.suvanto.actors.stage;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that one thread has set off on the engine's lane, and means to run itself. Waking
 * another thread costs more than most actors' turns do, so a request that passes through several
 * actors stays on one thread. Once a turn has lasted longer than a few wake-ups would, whatever
 * waits goes to the pool, where other cores share it.
 */
final class Relay {
  private static final long MAX_NANOS = 50_000;
  private static final ThreadLocal<@Nullable Relay> CURRENT = new ThreadLocal<>();

  private record Leg(Runnable task, Executor pool) {}

  private final Queue<Leg> waiting = new ArrayDeque<>();
  private long startNanos = System.nanoTime();
  private int legsLeft;

  private Relay(int maxLegs) {
    legsLeft = maxLegs;
  }

  /** Runs the step, and then at most {@code maxLegs} of the tasks that follow from it. */
  static void run(Runnable step, int maxLegs) {
    var outer = CURRENT.get();
    var relay = new Relay(maxLegs);
    CURRENT.set(relay);
    try {
      step.run();
      for (var leg = relay.next(); leg != null; leg = relay.next()) {
        leg.task.run();
      }
    } finally {
      CURRENT.set(outer);
      relay.end();
    }
  }

  /** Keeps the task for this thread if it runs a relay that has room, or gives it to the pool. */
  static void pass(Runnable task, Executor pool) {
    var relay = CURRENT.get();
    if (relay != null && relay.legsLeft > 0) {
      relay.legsLeft--;
      relay.waiting.add(new Leg(task, pool));
    } else {
      pool.execute(task);
    }
  }

  /** An actor calls this between messages, so that a long turn holds no other actor up. */
  static void endIfOverdue() {
    var relay = CURRENT.get();
    if (relay != null) {
      relay.checkTime();
    }
  }

  private @Nullable Leg next() {
    var leg = waiting.poll();
    checkTime();
    startNanos = System.nanoTime();
    return leg;
  }

  private void checkTime() {
    if (!waiting.isEmpty() && System.nanoTime() - startNanos > MAX_NANOS) {
      end();
    }
  }

  private void end() {
    legsLeft = 0;
    for (var leg = waiting.poll(); leg != null; leg = waiting.poll()) {
      leg.pool.execute(leg.task);
    }
  }
}
