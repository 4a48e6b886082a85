package dev.suvanto.actors.stage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.random.RandomGenerator;

/**
 * Runs any number of stages on the calling thread, choosing each next step from a seed. Time stands
 * still while there is work, so the same seed always gives the same run.
 */
public final class SeededScheduler {
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final long MAX_STEPS_AT_ONE_TIME = 50_000_000;

  private final RandomGenerator random;
  private final ManualClock clock;
  private final List<Runnable> ready = new ArrayList<>();

  public SeededScheduler(long seed, long startMs) {
    random = new SplittableRandom(seed);
    clock = new ManualClock(startMs);
  }

  /** A stage for one life of one node. */
  public Stage newStage() {
    return newStage(lane -> 0);
  }

  /**
   * A stage on a slow machine: each message and task first waits for as many milliseconds as the
   * function says for its lane, while time and all else go on.
   */
  public Stage newStage(ToLongFunction<Lane> delayMs) {
    return newStage(delayMs, Runnable::run);
  }

  /** Likewise, and each step goes through the gate when its turn comes, which may hold it back. */
  public Stage newStage(ToLongFunction<Lane> delayMs, Executor gate) {
    return new SeededStage(this, delayMs, gate);
  }

  public ManualClock clock() {
    return clock;
  }

  public RandomGenerator random() {
    return random;
  }

  /** Runs one message or task, and says whether there was one. */
  public boolean step() {
    if (ready.isEmpty()) {
      return false;
    }
    int chosen = random.nextInt(ready.size());
    var task = ready.get(chosen);
    ready.set(chosen, ready.get(ready.size() - 1));
    ready.remove(ready.size() - 1);
    task.run();
    return true;
  }

  /** Runs until nothing is left to do at the present time. */
  public void settle() {
    settleUnless(() -> false);
  }

  /** Moves time on, running all that falls due. */
  public void advance(Duration duration) {
    clock.advance(duration, this::settle);
  }

  /** Runs, moving time only when there is nothing else to do, until the stage completes. */
  public <T> T await(CompletionStage<T> stage) {
    var future = stage.toCompletableFuture();
    long limitMs = clock.nowMs() + PATIENCE.toMillis();
    do {
      settleUnless(future::isDone);
    } while (!future.isDone() && clock.fireNext(limitMs));
    if (!future.isDone()) {
      throw new IllegalStateException("No result after " + PATIENCE + " of simulated time");
    }
    return future.join();
  }

  private void settleUnless(BooleanSupplier done) {
    for (long steps = 0; !done.getAsBoolean() && step(); steps++) {
      if (steps == MAX_STEPS_AT_ONE_TIME) {
        throw new IllegalStateException("The actors never come to rest");
      }
    }
  }

  void submit(Runnable task) {
    ready.add(task);
  }
}
