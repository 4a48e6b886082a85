package dev.suvanto.engine.table;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.engine.Engine;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** A simulated engine in which some actors can be held still while the others go on. */
final class PausingEngine implements Stage {
  final SeededScheduler scheduler = new SeededScheduler(7, 0);
  final MemoryStorage storage = new MemoryStorage(new SplittableRandom(7));
  private final Stage stage = scheduler.newStage();
  private final Queue<Runnable> held = new ArrayDeque<>();
  private final Engine engine;
  private String paused;

  PausingEngine() {
    var config =
        ConfigFactory.parseString("suvanto.table { fetch-size = 1, subscriber-buffer = 4KiB }")
            .withFallback(ConfigFactory.defaultReference());
    engine = Engine.start(this, storage, config, Coordinators.direct(stage), Optional.empty());
  }

  Suvanto engine() {
    return engine;
  }

  Engine inner() {
    return engine;
  }

  <T> T await(CompletionStage<T> result) {
    return scheduler.await(result);
  }

  void pause(String actorName) {
    paused = actorName;
  }

  /** Lets the paused actor take one message, and the others come to rest. */
  void allowOne() {
    scheduler.settle();
    held.remove().run();
    scheduler.settle();
  }

  void resume() {
    paused = null;
    while (!held.isEmpty()) {
      held.remove().run();
    }
  }

  @Override
  public <M> Ref<M> spawn(String name, Lane lane, Function<Ref<M>, Actor<M>> create) {
    return stage.spawn(
        name,
        lane,
        self -> {
          var actor = create.apply(self);
          return new Actor<M>() {
            @Override
            public void receive(M message) {
              if (name.equals(paused)) {
                held.add(() -> actor.receive(message));
              } else {
                actor.receive(message);
              }
            }

            @Override
            public void stopped() {
              actor.stopped();
            }
          };
        });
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
  public Executor executor(Lane lane) {
    return stage.executor(lane);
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
