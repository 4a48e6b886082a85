package dev.suvanto.engine.consumer;

import dev.suvanto.actors.fault.Fault;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a subscription's steps one at a time and in order, as a mailbox would, but on the thread
 * that brings them. That is how a partition's answer reaches the handler's thread in one hop. Steps
 * are short and never run users' code, so a hung handler holds nothing up.
 */
final class Turns implements Executor {
  private final Queue<Runnable> steps = new ConcurrentLinkedQueue<>();
  private final ReentrantLock lock = new ReentrantLock();
  private final Runnable beforeStep;
  private final Runnable afterSteps;
  private final Consumer<Throwable> onBug;

  /**
   * Makes an empty queue of steps.
   *
   * @param afterSteps run whenever the steps have run out; it may bring more
   */
  Turns(Runnable beforeStep, Runnable afterSteps, Consumer<Throwable> onBug) {
    this.beforeStep = beforeStep;
    this.afterSteps = afterSteps;
    this.onBug = onBug;
  }

  /** Never waits: if another thread is taking steps, it takes this one too. */
  @Override
  public void execute(Runnable step) {
    steps.add(step);
    takeIfFree();
  }

  /** For users' calls, which have taken effect when they return. Not to be called from a step. */
  <T> T call(Supplier<T> step) {
    lock.lock();
    try {
      takeSteps();
      beforeStep.run();
      T result = step.get();
      steps.add(() -> {});
      return result;
    } finally {
      lock.unlock();
      takeIfFree();
    }
  }

  /** Takes a step when the stage completes, with its value or else its failure. */
  <T extends @Nullable Object> void after(
      CompletionStage<T> stage, Consumer<T> onValue, Consumer<Throwable> onFailure) {
    stage.whenComplete(
        (value, failure) ->
            execute(
                failure == null
                    ? () -> onValue.accept(value)
                    : () -> onFailure.accept(Fault.unwrap(failure))));
  }

  private void takeIfFree() {
    while (!steps.isEmpty() && !lock.isHeldByCurrentThread() && lock.tryLock()) {
      try {
        takeSteps();
      } finally {
        lock.unlock();
      }
    }
  }

  private void takeSteps() {
    for (var step = steps.poll(); step != null; step = steps.poll()) {
      try {
        beforeStep.run();
        step.run();
        if (steps.isEmpty()) {
          afterSteps.run();
        }
      } catch (RuntimeException bug) {
        onBug.accept(bug);
      }
    }
  }
}
