package dev.suvanto.testkit;

import dev.suvanto.actors.stage.TrackedPool;
import java.time.Duration;
import java.util.List;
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
  private static final long INTERRUPT_EVERY_MS = 50;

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
    long tries = patience.toMillis() / INTERRUPT_EVERY_MS;
    try {
      while (!completes(system.getWhenTerminated(), INTERRUPT_EVERY_MS) && tries-- > 0) {
        threads().stream().filter(t -> isAtWork(t.getStackTrace())).forEach(Thread::interrupt);
      }
      for (var left = threads(); !left.isEmpty(); left = threads()) {
        left.forEach(thread -> thread.getPool().shutdownNow());
        left.get(0).join(INTERRUPT_EVERY_MS);
        if (left.get(0).isAlive() && tries-- <= 0) {
          throw new IllegalStateException(
              "The test leaves threads behind, which ignore interruption:" + busy());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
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
      Thread.currentThread().interrupt();
      throw new IllegalStateException(
          "The test was interrupted while it waited for the engine.", e);
    }
  }
}
