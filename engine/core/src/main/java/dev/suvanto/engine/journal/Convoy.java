package dev.suvanto.engine.journal;

import dev.suvanto.actors.entity.Answer;
import dev.suvanto.actors.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import scala.concurrent.Batchable;

/**
 * Lets busy entities' writes leave together and come back together. Thread-safe.
 *
 * <p>A force, or waking a thread, costs as much as dozens of events. Entities that are answered at
 * once return one by one, so the first would have a force to itself, and the rest would wake the
 * engine each for its own event. One of the {@link Regulars} therefore waits for the others, for
 * about two milliseconds at most, and answers cross to the entities' dispatcher in one task.
 */
final class Convoy {
  private static final int MAX_HELD = 256;

  private final Executor dispatcher;
  private final Regulars regulars = new Regulars();
  private List<Write> held = new ArrayList<>();
  private List<Write> answered = new ArrayList<>();
  private long departures;
  private boolean watching;

  Convoy(Executor dispatcher) {
    this.dispatcher = dispatcher;
  }

  /**
   * Starts the write now or soon. The stage completes on the dispatcher.
   *
   * @param together runs the task that starts several writes
   */
  CompletionStage<Answer> join(
      Stage stage, Executor together, String id, Supplier<CompletionStage<Answer>> start) {
    Write write;
    List<Write> leaving = List.of();
    synchronized (this) {
      write =
          new Write(stage, together, id, regulars.arrived(id, stage.clock().monotonicMs()), start);
      held.add(write);
      if (write.regular && regulars.areExpected() && held.size() < MAX_HELD) {
        watch(stage);
      } else {
        leaving = depart();
      }
    }
    start(leaving);
    return write.result;
  }

  private static void start(List<Write> leaving) {
    if (!leaving.isEmpty()) {
      leaving.get(0).together.execute(() -> leaving.forEach(Write::start));
    }
  }

  private List<Write> depart() {
    var leaving = held;
    held = new ArrayList<>();
    departures++;
    for (var write : leaving) {
      if (write.regular) {
        regulars.expect(write.id);
      }
    }
    return leaving;
  }

  private void watch(Stage stage) {
    if (!watching) {
      watching = true;
      long seen = departures;
      stage.shortly(() -> check(stage, seen));
    }
  }

  private void check(Stage stage, long seen) {
    List<Write> leaving = List.of();
    synchronized (this) {
      watching = false;
      if (departures == seen) {
        regulars.giveUp();
        leaving = depart();
      } else if (!held.isEmpty()) {
        watch(stage);
      }
    }
    start(leaving);
  }

  private void onAnswered(Write write) {
    boolean first;
    synchronized (this) {
      first = answered.isEmpty();
      answered.add(write);
    }
    if (first) {
      dispatcher.execute(new Return());
    }
  }

  /** Pekko runs what a batchable task's futures set off on that task's own thread. */
  private final class Return implements Runnable, Batchable {
    @Override
    public void run() {
      List<Write> returning;
      synchronized (Convoy.this) {
        returning = answered;
        answered = new ArrayList<>();
        long nowMs = returning.get(0).stage.clock().monotonicMs();
        returning.forEach(write -> regulars.answered(write.id, nowMs));
      }
      returning.forEach(Write::finish);
    }
  }

  private final class Write {
    final Stage stage;
    final Executor together;
    final String id;
    final boolean regular;
    final Supplier<CompletionStage<Answer>> start;
    final CompletableFuture<Answer> result = new CompletableFuture<>();
    @Nullable Throwable failure;

    Write(
        Stage stage,
        Executor together,
        String id,
        boolean regular,
        Supplier<CompletionStage<Answer>> start) {
      this.stage = stage;
      this.together = together;
      this.id = id;
      this.regular = regular;
      this.start = start;
    }

    void start() {
      JournalClient.guard(start)
          .whenComplete(
              (answer, cause) -> {
                failure = cause;
                onAnswered(this);
              });
    }

    void finish() {
      if (failure == null) {
        result.complete(Answer.DONE);
      } else {
        result.completeExceptionally(failure);
      }
    }
  }
}
