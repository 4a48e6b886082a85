package dev.suvanto.testkit;

import dev.suvanto.actors.stage.ManualClock;
import dev.suvanto.admin.Backup;
import dev.suvanto.engine.Directories;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.Hosting;
import dev.suvanto.engine.backup.BackupFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.ActorSystem;
import org.jspecify.annotations.Nullable;

/** The lives of a {@link RealEngine}, on one directory, one ActorSystem and one clock. */
final class RealMachine implements Faults {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  final ManualClock clock;
  private final ActorSystem system;
  private final Pools pools;
  private final Path directory;
  private final FaultyDisk disk;
  private volatile Engine engine;
  private volatile boolean running;

  /** The last life that got far enough to know where each topic lies. */
  private Engine informed;

  private @Nullable KafkaPort kafka;

  /** Does not wait for the first life to be ready. */
  RealMachine(Pools pools, ManualClock clock, Path directory) {
    this.pools = pools;
    this.clock = clock;
    this.directory = directory;
    system = pools.system();
    disk = new FaultyDisk(directory, system.settings().config().getLong("suvanto.testkit.seed"));
    engine = begin();
    informed = engine;
  }

  Backup restore(Path backups) {
    crash();
    FaultyDisk.deleteTree(directory);
    disk.deleted(directory);
    var backup = BackupFiles.restore(backups, OptionalInt.empty(), directory, clock.nowMs());
    restart();
    return backup;
  }

  private Engine begin() {
    var config = system.settings().config();
    var life =
        Hosting.start(
            system,
            Directories.open(directory, config, real -> new FaultyStorage(real, disk)),
            config,
            Optional.of(clock),
            () -> CompletableFuture.completedStage(system));
    Hosting.install(system, life);
    running = true;
    return life;
  }

  Engine engine() {
    return engine;
  }

  boolean isRunning() {
    return running;
  }

  String kafkaAddress() {
    if (kafka == null) {
      kafka = new KafkaPort(engine);
    }
    return kafka.address();
  }

  /** Its threads are not the engine's, so waiting for it must not move the clock. */
  private void closeKafka() {
    if (kafka != null) {
      pools.waitFor(kafka.close(), "the Kafka listener to close");
    }
  }

  void awaitIdle() {
    pools.waitFor(idle(), "the engine to fall idle");
  }

  <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    var result = stage.toCompletableFuture();
    long limitMs = clock.nowMs() + LONGEST_WAIT.toMillis();
    while (!result.isDone()) {
      pools.waitFor(CompletableFuture.anyOf(result, idle().toCompletableFuture()), "a result");
      if (!result.isDone() && !clock.fireNext(limitMs)) {
        throw new IllegalStateException(
            "Ten minutes of the engine's time brought no result, and nothing is at work. A subscription is done only with stopAtEnd(), and a job with untilEnd(). If the result comes from a thread outside the test's ActorSystem, join it instead.");
      }
    }
    try {
      return result.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private CompletionStage<Void> idle() {
    return engine.context().stage().idle();
  }

  @Override
  public void crash() {
    running = false;
    pools.waitFor(engine.crash(), "the engine to stop");
    closeKafka();
  }

  @Override
  public void powerCut() {
    crash();
    disk.powerCut();
  }

  @Override
  public void restart() {
    if (running) {
      closeKafka();
      await(engine.closeAsync());
      running = false;
    }
    engine = begin();
    try {
      await(engine.ready());
      informed = engine;
      if (kafka != null) {
        kafka.reopen(engine);
      }
    } catch (RuntimeException e) {
      crash();
      throw e;
    }
  }

  @Override
  public void fillDisk() {
    disk.fill();
  }

  @Override
  public void freeDisk() {
    disk.free();
  }

  @Override
  public void failForces(int count) {
    disk.failForces(count);
  }

  @Override
  public void damage(String topic, int partition) {
    var known = informed.context().node().catalog().state().topic(topic);
    if (known.isEmpty()
        || partition < 0
        || partition >= known.get().partitions().size()
        || !disk.damage(known.get().partition(partition).folder())) {
      throw new IllegalStateException(
          topic + "-" + partition + " has stored no record, so there is nothing to damage.");
    }
  }

  @Override
  public void heal() {
    disk.free();
    disk.failForces(0);
    if (!running) {
      restart();
    }
  }
}
