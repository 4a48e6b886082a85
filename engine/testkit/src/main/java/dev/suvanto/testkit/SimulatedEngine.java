package dev.suvanto.testkit;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.engine.SettingNames;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The whole engine on the test's own thread, with no file and no ActorSystem. A seed decides the
 * order of all messages and what a power cut loses, so equal seeds and calls give equal runs.
 *
 * <p>Nothing runs between the calls that wait, and no other thread may touch the engine. So a
 * handler must not block, and streams and actors need the real {@link TestEngine}.
 */
public final class SimulatedEngine implements TestEngine {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private final SeededScheduler scheduler;
  private final SimulatedMachine machine;

  /** One of the engines of a run, which share the scheduler and its clock. Does not wait. */
  SimulatedEngine(SeededScheduler scheduler, Config settings) {
    this.scheduler = scheduler;
    var defaults = ConfigFactory.defaultReference().withOnlyPath("suvanto");
    var config = settings.withFallback(defaults).resolve();
    SettingNames.check(config);
    machine = new SimulatedMachine(scheduler, config);
  }

  /** An engine that is ready, on default settings. Its clock stands at the start of 2030. */
  public static SimulatedEngine start(long seed) {
    return start(seed, ConfigFactory.empty());
  }

  /** Likewise, with settings such as {@code suvanto.group.session-timeout}. */
  public static SimulatedEngine start(long seed, Config settings) {
    var started = new SimulatedEngine(new SeededScheduler(seed, START.toEpochMilli()), settings);
    started.await(started.engine().ready());
    return started;
  }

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
