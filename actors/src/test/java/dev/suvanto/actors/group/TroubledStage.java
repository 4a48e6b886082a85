package dev.suvanto.actors.group;

import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** A seeded stage that can lose messages, stall its disk and stand still. */
final class TroubledStage implements Stage, Clock {
  private final Stage stage;
  private final List<Runnable> stalled = new ArrayList<>();
  private Predicate<Object> losing = message -> false;
  private boolean stalling;
  private long pausedMs;

  TroubledStage(Stage stage) {
    this.stage = stage;
  }

  void lose(Predicate<Object> messages) {
    losing = messages;
  }

  void stallDisk() {
    stalling = true;
  }

  void resumeDisk() {
    stalling = false;
    stalled.forEach(stage.executor(Lane.DISK)::execute);
    stalled.clear();
  }

  /** Time passes in which nothing runs, not even a timer. */
  void pause(Duration duration) {
    pausedMs += duration.toMillis();
  }

  @Override
  public <M> Ref<M> spawn(String name, Lane lane, Function<Ref<M>, Actor<M>> create) {
    var actor = stage.spawn(name, lane, create);
    return new Ref<>() {
      @Override
      public void tell(M message) {
        if (!losing.test(message)) {
          actor.tell(message);
        }
      }

      @Override
      public CompletionStage<Void> stop() {
        return actor.stop();
      }
    };
  }

  @Override
  public Executor executor(Lane lane) {
    return task -> {
      if (lane == Lane.DISK && stalling) {
        stalled.add(task);
      } else {
        stage.executor(lane).execute(task);
      }
    };
  }

  @Override
  public Clock clock() {
    return this;
  }

  @Override
  public long nowMs() {
    return stage.clock().nowMs() + pausedMs;
  }

  @Override
  public long monotonicMs() {
    return stage.clock().monotonicMs() + pausedMs;
  }

  @Override
  public Cancellable schedule(Duration delay, Runnable task) {
    return stage.clock().schedule(delay, task);
  }

  @Override
  public RandomGenerator random() {
    return stage.random();
  }

  @Override
  public CompletionStage<Void> idle() {
    return stage.idle();
  }

  @Override
  public CompletionStage<Void> stop() {
    return stage.stop();
  }
}
