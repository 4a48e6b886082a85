package dev.suvanto;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.time.Duration;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/** The whole engine on the test's own thread, with a seeded order, a manual clock and no files. */
public final class SimulatedEngine {
  private final SeededScheduler scheduler;
  private final MemoryStorage storage;
  private final Config config;
  private Engine engine;

  public SimulatedEngine(long seed) {
    this(seed, 0, "");
  }

  /** {@code settings} is HOCON, such as {@code suvanto.producer.buffer-size = 1m}. */
  public SimulatedEngine(long seed, long startMs, String settings) {
    scheduler = new SeededScheduler(seed, startMs);
    storage = new MemoryStorage(new SplittableRandom(seed));
    config = ConfigFactory.parseString(settings).withFallback(ConfigFactory.defaultReference());
    start();
  }

  /** The present life. Handles from an earlier one are closed. */
  public Suvanto engine() {
    return engine;
  }

  public <K, V> Topic<K, V> topic(TopicSpec<K, V> spec) {
    return engine.topic(spec);
  }

  public EngineContext context() {
    return engine.context();
  }

  public SeededScheduler scheduler() {
    return scheduler;
  }

  public MemoryStorage storage() {
    return storage;
  }

  /** Runs until the stage completes, moving time only if it must. A failure is thrown unwrapped. */
  public <T> T await(CompletionStage<T> stage) {
    try {
      return scheduler.await(stage);
    } catch (CompletionException e) {
      throw Fault.unwrap(e) instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Runs until nothing is left to do at the present time. */
  public void settle() {
    scheduler.settle();
  }

  public void advance(Duration duration) {
    scheduler.advance(duration);
  }

  /** Closes cleanly and starts again. */
  public void restart() {
    await(engine.closeAsync());
    start();
  }

  /** As {@code kill -9} and a new start: what was written is kept, forced or not. */
  public void crash() {
    await(engine.crash());
    storage.crash();
    start();
  }

  /** As a power cut and a new start: what was not forced may be lost or torn. */
  public void powerCut() {
    await(engine.crash());
    storage.powerCut();
    start();
  }

  private void start() {
    var stage = scheduler.newStage();
    engine = Engine.start(stage, storage, config, Coordinators.direct(stage), Optional.empty());
    await(engine.ready());
  }
}
