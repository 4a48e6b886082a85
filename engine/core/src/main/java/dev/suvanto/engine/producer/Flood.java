package dev.suvanto.engine.producer;

import dev.suvanto.actors.stage.Stage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Notices when one topic gets records faster than they can be handed over in small batches. Its
 * partitions then take turns, a few each millisecond, and fill their batches meanwhile.
 * Thread-safe.
 */
final class Flood {
  /** Records, or kilobytes, in one millisecond. */
  private static final int LEAST_WEIGHT = 512;

  private static final int TURNS_PER_MOMENT = 16;
  private static final int QUIET_MOMENTS_TO_END = 3;

  private final Stage stage;
  private final AtomicInteger weight = new AtomicInteger();
  private final Queue<Runnable> turns = new ArrayDeque<>();
  private volatile boolean running;
  private volatile long weighedMs;
  private volatile long momentMs;
  private int quietMoments;

  Flood(Stage stage) {
    this.stage = stage;
  }

  /** Notes that so many records of about this size have come. */
  void note(int records, int recordBytes) {
    int added = records * (1 + recordBytes / 1_024);
    if (running) {
      weight.addAndGet(added);
      return;
    }
    long nowMs = stage.clock().monotonicMs();
    if (nowMs != weighedMs) {
      weighedMs = nowMs;
      weight.set(0);
    }
    if (weight.addAndGet(added) >= LEAST_WEIGHT) {
      begin();
    }
  }

  /** The time. A flood reads it once a moment, since that costs as much as the rest of a send. */
  long nowMs() {
    return running ? momentMs : stage.clock().nowMs();
  }

  /** Queues a turn if there is a flood, and says whether it has. */
  boolean queue(Runnable turn) {
    if (!running) {
      return false;
    }
    synchronized (this) {
      return running && turns.add(turn);
    }
  }

  private synchronized void begin() {
    if (!running) {
      momentMs = stage.clock().nowMs();
      running = true;
      stage.shortly(this::endMoment);
    }
  }

  private void endMoment() {
    var due = new ArrayList<Runnable>();
    synchronized (this) {
      momentMs = stage.clock().nowMs();
      quietMoments = weight.getAndSet(0) < LEAST_WEIGHT ? quietMoments + 1 : 0;
      running = quietMoments < QUIET_MOMENTS_TO_END;
      while (!turns.isEmpty() && (!running || due.size() < TURNS_PER_MOMENT)) {
        due.add(turns.remove());
      }
      if (running) {
        stage.shortly(this::endMoment);
      }
    }
    due.forEach(Runnable::run);
  }
}
