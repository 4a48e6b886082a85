package dev.suvanto.testkit;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.SettingNames;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The lives of an engine on a simulated machine, whether alone or in a cluster. */
abstract class SimulatedLives implements TestEngine {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  final SimulatedMachine machine;
  private final SeededScheduler scheduler;

  /** The subclass starts the machine. */
  SimulatedLives(SeededScheduler scheduler) {
    this.scheduler = scheduler;
    machine = new SimulatedMachine(scheduler, this::launch, this::damaged);
  }

  static SeededScheduler newScheduler(long seed) {
    return new SeededScheduler(seed, START.toEpochMilli());
  }

  static Config withDefaults(Config settings) {
    var config =
        settings.withFallback(ConfigFactory.defaultReference().withOnlyPath("suvanto")).resolve();
    SettingNames.check(config);
    return config;
  }

  /** Begins one life on the machine's storage. */
  abstract Engine launch(Stage stage);

  void damaged(PartitionId partition) {}

  @Override
  public Suvanto engine() {
    return machine.engine();
  }

  @Override
  public boolean isRunning() {
    return machine.isRunning();
  }

  @Override
  public boolean isSimulated() {
    return true;
  }

  @Override
  public <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    return machine.await(stage);
  }

  @Override
  public void awaitIdle() {
    scheduler.settle();
  }

  @Override
  public void advance(Duration duration) {
    scheduler.advance(duration);
  }

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(scheduler.clock().nowMs());
  }

  @Override
  public CompletionStage<Void> after(Duration delay) {
    var due = new CompletableFuture<Void>();
    scheduler.clock().schedule(delay, () -> machine.outside().execute(() -> due.complete(null)));
    return due;
  }

  @Override
  public SimulatedFaults faults() {
    return machine;
  }

  @Override
  public void close() {
    machine.crash();
  }
}
