package dev.suvanto.testkit;

import com.typesafe.config.Config;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.engine.Engine;
import dev.suvanto.persistence.storage.MemoryFolder;
import dev.suvanto.persistence.storage.MemoryStorage;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One disk and the lives of the engine on it. Any number of machines can share a scheduler. */
final class SimulatedMachine implements SimulatedFaults {
  private static final int TASKS_PER_HOLD_UP = 16;

  private final SeededScheduler scheduler;
  private final Config config;
  private final RandomGenerator random;
  private final MemoryStorage storage;
  private final Executor outside;
  private Engine engine;

  /** The last life that got far enough to know where each topic lies. */
  private Engine informed;

  private boolean running;
  private long longestDiskMs;
  private long longestStallMs;
  private long longestHoldUpMs;
  private @Nullable CompletableFuture<Void> doom;

  SimulatedMachine(SeededScheduler scheduler, Config config) {
    this.scheduler = scheduler;
    this.config = config;
    random = new SplittableRandom(scheduler.random().nextLong());
    storage = new MemoryStorage(random);
    outside = scheduler.newStage().executor(Lane.HANDLER);
    engine = start();
    informed = engine;
  }

  Engine engine() {
    return engine;
  }

  boolean isRunning() {
    return running;
  }

  /** Runs tasks in the seed's order, whatever becomes of the engine. */
  Executor outside() {
    return outside;
  }

  <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    try {
      return scheduler.await(stage);
    } catch (CompletionException e) {
      throw Fault.unwrap(e) instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void crash() {
    die(Death.CRASH);
    await(engine.whenStopped());
  }

  @Override
  public void powerCut() {
    die(Death.POWER_CUT);
    await(engine.whenStopped());
  }

  @Override
  public void restart() {
    await(running ? engine.closeAsync() : engine.whenStopped());
    engine = start();
    try {
      await(engine.ready());
      informed = engine;
    } catch (RuntimeException failure) {
      // A doomed machine whose disk has halted must meet its death, and not just fail to start.
      scheduler.settle();
      running = false;
      await(engine.crash());
      throw failure;
    }
  }

  @Override
  public void fillDisk() {
    storage.capacity(storage.usedBytes());
  }

  @Override
  public void freeDisk() {
    storage.capacity(Long.MAX_VALUE);
  }

  @Override
  public void failForces(int count) {
    storage.failForces(count);
  }

  @Override
  public void damage(String topic, int partition) {
    var id = informed.context().node().catalog().state().existingTopic(topic).partition(partition);
    try {
      if (!flipBitIn(storage.folder(id.folder()))) {
        throw new IllegalStateException(id + " has stored no record that could be damaged");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void heal() {
    freeDisk();
    failForces(0);
    slowDisk(Duration.ZERO);
    stallingDisk(Duration.ZERO);
    busyProcessor(Duration.ZERO);
    doom = null;
    storage.haltAfter(Integer.MAX_VALUE);
    if (!running) {
      restart();
    }
  }

  @Override
  public void slowDisk(Duration longest) {
    longestDiskMs = longest.toMillis();
  }

  @Override
  public void stallingDisk(Duration longest) {
    longestStallMs = longest.toMillis();
  }

  @Override
  public void busyProcessor(Duration longest) {
    longestHoldUpMs = longest.toMillis();
  }

  @Override
  public CompletionStage<Void> dieAfter(int storageSteps, Death death) {
    var thisDoom = new CompletableFuture<Void>();
    doom = thisDoom;
    // An actor cannot be stopped from inside its own step. Until it is, the disk takes nothing.
    storage.haltAfter(storageSteps, () -> outside.execute(() -> meet(death)));
    return thisDoom.copy();
  }

  private void meet(Death death) {
    if (doom != null) {
      doom.complete(null);
      die(death);
    }
  }

  private void die(Death death) {
    running = false;
    doom = null;
    engine.crash();
    if (death == Death.POWER_CUT) {
      storage.powerCut();
    } else {
      storage.crash();
    }
  }

  private Engine start() {
    running = true;
    var stage = scheduler.newStage(this::delayMs);
    return Engine.start(stage, storage, config, Coordinators.direct(stage), Optional.empty());
  }

  private long delayMs(Lane lane) {
    if (lane != Lane.DISK) {
      return nowAndThenUpTo(longestHoldUpMs);
    }
    return upTo(longestDiskMs) + nowAndThenUpTo(longestStallMs);
  }

  private long nowAndThenUpTo(long longestMs) {
    return longestMs > 0 && random.nextInt(TASKS_PER_HOLD_UP) == 0 ? upTo(longestMs) : 0;
  }

  private long upTo(long longestMs) {
    return longestMs > 0 ? 1 + random.nextLong(longestMs) : 0;
  }

  /** Hits the first batch of one of the segments. */
  private boolean flipBitIn(MemoryFolder folder) throws IOException {
    record Target(String file, int lengthBytes) {}
    int start = SegmentFile.FIRST_EXCERPT_POSITION + Integer.BYTES;
    var targets = new ArrayList<Target>();
    for (String file : folder.list()) {
      var bytes = ByteBuffer.wrap(folder.read(file).orElseThrow()).order(ByteOrder.LITTLE_ENDIAN);
      if (file.matches("\\w+-\\d+") && bytes.limit() > start) {
        int lengthBytes = bytes.getInt(SegmentFile.FIRST_EXCERPT_POSITION);
        if (lengthBytes > 0 && lengthBytes <= bytes.limit() - start) {
          targets.add(new Target(file, lengthBytes));
        }
      }
    }
    if (targets.isEmpty()) {
      return false;
    }
    var target = targets.get(random.nextInt(targets.size()));
    folder.flipBit(
        target.file(), start + random.nextInt(target.lengthBytes()), random.nextInt(Byte.SIZE));
    return true;
  }
}
