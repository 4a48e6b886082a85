package dev.suvanto.actors.stage;

import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * Carries one node's actors. All that the engine does runs through its stage, which is how it can
 * tell that it is idle, and how one seed can replay a whole run. Thread-safe.
 */
public interface Stage {
  Clock clock();

  /** The only source of chance. Use it at once; do not keep it or pass it to another thread. */
  RandomGenerator random();

  /**
   * Starts an actor. It can be told at once; {@code create} runs later, as the actor's first step,
   * and is given the actor's own address. The name is for people and need not be unique.
   */
  <M> Ref<M> spawn(String name, Lane lane, Function<Ref<M>, Actor<M>> create);

  /** Runs tasks on a lane, in no promised order. */
  Executor executor(Lane lane);

  /**
   * Runs a task on the engine's lane after up to a millisecond of real time, so that more work can
   * gather for it. Unlike a timer it counts as work under way, and needs no clock to be moved.
   */
  default void shortly(Runnable task) {
    executor(Lane.ENGINE).execute(task);
  }

  /**
   * Takes a step, and then may lend this thread to the first actor on the engine's lane that the
   * step has woken, for one turn. That saves waking a thread, and being woken by its answer. The
   * caller must hold no lock, and be ready for that answer before this returns.
   */
  default void lendingThread(Runnable step) {
    step.run();
  }

  /** Completes when no message or task is queued or running. Timers do not count. */
  CompletionStage<Void> idle();

  /**
   * Stops every actor, timer and task at once, as a crash would, and completes when none is
   * running. {@link Lane#HANDLER} is the exception: it is not waited for, since users' code may
   * hang, and its executor keeps working, so that callers still learn what became of their
   * requests.
   */
  CompletionStage<Void> stop();
}
