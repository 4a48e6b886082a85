package dev.suvanto.testkit;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.actors.stage.TrackedPool;
import dev.suvanto.admin.Backup;
import dev.suvanto.engine.SettingNames;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.jspecify.annotations.Nullable;

/**
 * The production engine in a temporary directory, on an {@link ActorTestKit} of its own and on
 * virtual time. {@link SuvantoExtension} gives one to each test.
 *
 * <p>The application's actors and streams belong on {@link #actors}. There {@code Suvanto.get}
 * gives the present life, their work counts towards idleness, and their timers follow the engine's
 * clock. An actor that merely keeps a batch unanswered is idle. Engines share nothing, so tests may
 * run in parallel.
 */
public final class RealEngine implements TestEngine {
  private static final Config DEFAULTS =
      ConfigFactory.parseResources(RealEngine.class, "/suvanto/real-engine.conf")
          .withFallback(ConfigFactory.parseResourcesAnySyntax("application-test"))
          .withFallback(ConfigFactory.defaultReference())
          .resolve();

  private final ActorTestKit actors;
  private final Path directory;
  private final Pools pools;
  private final RealMachine machine;
  private final AtomicBoolean closed = new AtomicBoolean();

  private RealEngine(Config config) {
    SettingNames.check(config);
    var patience = config.getDuration("suvanto.testkit.patience");
    actors = ActorTestKit.create("test", config);
    var system = actors.system().classicSystem();
    pools = new Pools(system, patience);
    Path made = null;
    try {
      if (!(system.scheduler() instanceof VirtualScheduler scheduler)) {
        throw new IllegalArgumentException(
            "The test engine runs Pekko's timers on its own clock. Leave pekko.scheduler.implementation unset, and use advance.");
      }
      made = FaultyDisk.newDirectory();
      directory = made;
      machine = new RealMachine(pools, scheduler.clock, directory);
    } catch (RuntimeException e) {
      pools.terminate();
      Optional.ofNullable(made).ifPresent(FaultyDisk::deleteTree);
      throw e;
    }
  }

  /** An engine that is ready, on default settings. Its clock stands at the start of 2030. */
  public static RealEngine start() {
    return start(ConfigFactory.empty());
  }

  /** Likewise, with settings of Suvanto, Pekko or the application. */
  public static RealEngine start(Config settings) {
    var started = new RealEngine(settings.withFallback(DEFAULTS).resolve());
    try {
      started.await(started.engine().ready());
      return started;
    } catch (RuntimeException e) {
      started.close();
      throw e;
    }
  }

  /** Spawns the application's actors and probes. They outlive the engine's crashes. */
  public ActorTestKit actors() {
    return actors;
  }

  /**
   * Serves Kafka's protocol on a free port of loopback, and gives the value for a client's {@code
   * bootstrap.servers}. It stays the same through restarts. Needs {@code suvanto-kafka} on the
   * class path. Sessions and transactions time out by the engine's clock, so only when the test
   * moves it.
   */
  public String kafka() {
    return machine.kafkaAddress();
  }

  /** The data directory, which {@link #close} deletes. */
  public Path directory() {
    return directory;
  }

  /** Kills the engine, puts the newest backup in place of its directory, and starts it on that. */
  public Backup restore(Path backups) {
    return machine.restore(backups);
  }

  /**
   * Blocks a handler or an actor until the stage completes, either way. Unlike any other blocking
   * call it counts as idle, so the test can move the clock meanwhile.
   */
  public void blockUntil(CompletionStage<?> stage) throws InterruptedException {
    TrackedPool.waitUncounted(stage);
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
    return false;
  }

  @Override
  public <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    return machine.await(stage);
  }

  /**
   * {@inheritDoc}
   *
   * @throws IllegalStateException with the stacks of the busy threads, if that takes longer than
   *     {@code suvanto.testkit.patience}
   */
  @Override
  public void awaitIdle() {
    machine.awaitIdle();
  }

  @Override
  public void advance(Duration duration) {
    machine.clock.advance(duration, machine::awaitIdle);
  }

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(machine.clock.nowMs());
  }

  @Override
  public CompletionStage<Void> after(Duration delay) {
    var due = new CompletableFuture<Void>();
    var executor = actors.system().executionContext();
    machine.clock.schedule(delay, () -> executor.execute(() -> due.complete(null)));
    return due;
  }

  @Override
  public Faults faults() {
    if (closed.get()) {
      throw new IllegalStateException("The test engine is closed, and its directory is gone.");
    }
    return machine;
  }

  /** Also ends the ActorSystem and its threads, interrupting handlers that hang. Safe to repeat. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    // A test that timed out arrives here interrupted, which must not cut this short.
    boolean interrupted = Thread.interrupted();
    try {
      machine.crash();
    } finally {
      try {
        pools.terminate();
      } finally {
        FaultyDisk.deleteTree(directory);
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }
}
