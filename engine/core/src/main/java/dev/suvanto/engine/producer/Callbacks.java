package dev.suvanto.engine.producer;

import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Answers many senders at once. One thread does them all, since a task for each would cost more
 * than its send. But an answer runs its sender's callback, which may block, even on a later answer,
 * so another thread takes over the rest when one answer takes long. Thread-safe.
 */
final class Callbacks implements Executor {
  private static final Duration PATIENCE = Duration.ofMillis(10);

  private final Executor handlers;
  private final Clock clock;

  Callbacks(Stage stage) {
    handlers = stage.executor(Lane.HANDLER);
    clock = stage.clock();
  }

  /** Runs a task on a handler thread. */
  @Override
  public void execute(Runnable task) {
    handlers.execute(task);
  }

  /** Starts on the calling thread, and may return before all have been answered. */
  <W> void answerEach(List<W> waiters, Consumer<W> answer) {
    var round = new Round<>(waiters, answer);
    var watch = round.watchFrom(1);
    round.answerRest();
    watch.cancel();
  }

  private final class Round<W> {
    private final List<W> waiters;
    private final Consumer<W> answer;
    private final AtomicInteger next = new AtomicInteger();

    Round(List<W> waiters, Consumer<W> answer) {
      this.waiters = waiters;
      this.answer = answer;
    }

    void answerRest() {
      for (int at = next.getAndIncrement(); at < waiters.size(); at = next.getAndIncrement()) {
        answer.accept(waiters.get(at));
      }
    }

    Cancellable watchFrom(int waiter) {
      return waiter < waiters.size()
          ? clock.schedule(PATIENCE, () -> relieveIfStill(waiter))
          : Cancellable.NOTHING;
    }

    private void relieveIfStill(int waiter) {
      int reached = next.get();
      if (reached > waiter) {
        watchFrom(reached);
        return;
      }
      execute(
          () -> {
            watchFrom(next.get() + 1);
            answerRest();
          });
    }
  }
}
