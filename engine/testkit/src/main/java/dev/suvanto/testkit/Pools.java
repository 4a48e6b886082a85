package dev.suvanto.testkit;

import dev.suvanto.actors.stage.TrackedPool;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorSystem;

/** The threads of one test's ActorSystem: waits for them, says what they do, and ends them. */
record Pools(ActorSystem system, Duration patience) {
  private static final String TASK_RUNNER = "dev.suvanto.actors.stage.Activity";
  private static final String UNCOUNTED = "waitUncounted";
  private static final int MAX_FRAMES = 25;
  private static final long ROUND_MS = 50;

  /** For this long a running thread is taken to be busy with the shutdown itself. */
  private static final int GENTLE_ROUNDS = 20;

  private static final Set<Thread.State> ASLEEP =
      Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING);

  /** Waits in real time until the stage completes, either way. */
  void waitFor(CompletionStage<?> stage, String what) {
    if (threads().contains(Thread.currentThread())) {
      throw new IllegalStateException(
          "A handler or an actor cannot wait for "
              + what
              + ", as it would wait for itself. Do so on the test's thread, or use blockUntil.");
    }
    if (!completes(stage, patience.toMillis())) {
      throw new IllegalStateException(
          "Gave up waiting for %s after %s of real time (suvanto.testkit.patience). A handler that is meant to block can call RealEngine.blockUntil. Busy now:%s"
              .formatted(what, patience, busy()));
    }
  }

  /** Terminates the system and ends its threads, interrupting those that will not stop. */
  void terminate() {
    system.terminate();
    long lastRound = patience.toMillis() / ROUND_MS;
    for (int round = 0; !hasEnded(); round++) {
      if (round >= lastRound) {
        throw new IllegalStateException(
            "The test leaves threads behind, which ignore interruption:" + busy());
      }
      for (var thread : threads()) {
        boolean asleep = ASLEEP.contains(thread.getState());
        if ((asleep || round >= GENTLE_ROUNDS) && isAtWork(thread.getStackTrace())) {
          thread.interrupt();
        }
      }
    }
  }

  /** Gives the system, its tasks, and then each thread, a round's time to end. */
  private boolean hasEnded() {
    if (!completes(system.getWhenTerminated(), ROUND_MS)) {
      return false;
    }
    // A task that outlives the system may still hand work on, which a closed pool would refuse.
    if (!completes(TrackedPool.idle(system.settings()), ROUND_MS)
        || threads().stream().anyMatch(thread -> isAtWork(thread.getStackTrace()))) {
      return false;
    }
    threads().forEach(thread -> thread.getPool().shutdown());
    try {
      for (var thread : threads()) {
        thread.join(ROUND_MS);
      }
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
    return threads().isEmpty();
  }

  private List<ForkJoinWorkerThread> threads() {
    return TrackedPool.threadsOf(system.settings()).stream().filter(Thread::isAlive).toList();
  }

  private String busy() {
    var report = new StringBuilder();
    for (var thread : threads()) {
      var frames = thread.getStackTrace();
      if (isAtWork(frames)
          && Stream.of(frames).noneMatch(frame -> frame.getMethodName().equals(UNCOUNTED))) {
        report.append("\n").append(thread.getName()).append(", ").append(thread.getState());
        Stream.of(frames)
            .limit(MAX_FRAMES)
            .forEach(frame -> report.append("\n    at ").append(frame));
      }
    }
    return report.isEmpty()
        ? " no one task, so short ones keep setting each other off."
        : report.toString();
  }

  private static boolean isAtWork(StackTraceElement[] frames) {
    return Stream.of(frames).anyMatch(frame -> frame.getClassName().equals(TASK_RUNNER));
  }

  private static boolean completes(CompletionStage<?> stage, long withinMs) {
    var over = new CountDownLatch(1);
    stage.whenComplete((result, failure) -> over.countDown());
    try {
      return over.await(withinMs, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static IllegalStateException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new IllegalStateException("The test was interrupted while it waited for the engine.", e);
  }
}
