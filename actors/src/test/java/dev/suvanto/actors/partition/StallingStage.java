package dev.suvanto.actors.partition;

import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** A seeded stage whose disk can stop answering. */
final class StallingStage implements Stage {
  private final Stage stage;
  private final List<Runnable> stalled = new ArrayList<>();
  private boolean stalling;

  StallingStage(Stage stage) {
    this.stage = stage;
  }

  void stallDisk() {
    stalling = true;
  }

  int stalledTasks() {
    return stalled.size();
  }

  void resumeDisk() {
    stalling = false;
    stalled.forEach(stage.executor(Lane.DISK)::execute);
    stalled.clear();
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
    return stage.clock();
  }

  @Override
  public RandomGenerator random() {
    return stage.random();
  }

  @Override
  public <M> Ref<M> spawn(String name, Lane lane, Function<Ref<M>, Actor<M>> create) {
    return stage.spawn(name, lane, create);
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
