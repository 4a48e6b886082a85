package dev.suvanto.testkit;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.engine.Engine;
import dev.suvanto.persistence.cold.TieredStorage;
import dev.suvanto.persistence.storage.MemoryFolder;
import dev.suvanto.persistence.storage.MemoryStorage;
import dev.suvanto.persistence.storage.SegmentFile;
import dev.suvanto.persistence.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One disk and the lives of the engine on it. Any number of machines can share a scheduler. */
final class SimulatedMachine implements SimulatedFaults {
  private static final int TASKS_PER_HOLD_UP = 16;

  private final SeededScheduler scheduler;
  private final Function<Stage, Engine> launch;
  private final Consumer<PartitionId> onDamage;
  private final RandomGenerator random;
  private final Executor outside;
  private final Gate gate;
  private MemoryStorage storage;
  private @Nullable SimulatedMount mount;
  private @Nullable Engine engine;

  /** Where each topic lies, as the last life that got far enough knows it. */
  private Supplier<CatalogState> catalog = () -> CatalogState.EMPTY;

  private boolean running;
  private long longestDiskMs;
  private long longestStallMs;
  private long longestHoldUpMs;
  private @Nullable CompletableFuture<Void> doom;

  SimulatedMachine(
      SeededScheduler scheduler, Function<Stage, Engine> launch, Consumer<PartitionId> onDamage) {
    this.scheduler = scheduler;
    this.launch = launch;
    this.onDamage = onDamage;
    random = new SplittableRandom(scheduler.random().nextLong());
    storage = new MemoryStorage(random);
    outside = scheduler.newStage().executor(Lane.HANDLER);
    gate = new Gate(outside);
  }

  Engine engine() {
    return Objects.requireNonNull(engine);
  }

  /** What a life with these settings runs on. */
  Storage storage(Config config) {
    if (mount == null && !config.getString("suvanto.cold.directory").isBlank()) {
      mount = SimulatedMount.empty(random);
    }
    return storage();
  }

  /** The disks as a new life would find them. */
  Storage storage() {
    return mount == null ? storage : new TieredStorage(storage, mount.store());
  }

  Gate gate() {
    return gate;
  }

  /** Whether the last life has let go of the disk. */
  boolean hasStopped() {
    return !running && engine().whenStopped().toCompletableFuture().isDone();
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
    await(engine().whenStopped());
  }

  @Override
  public void powerCut() {
    die(Death.POWER_CUT);
    await(engine().whenStopped());
  }

  @Override
  public void restart() {
    gate.open();
    await(running ? engine().closeAsync() : engine().whenStopped());
    start();
    try {
      await(engine().ready());
    } catch (RuntimeException failure) {
      // A doomed machine whose disk has halted must meet its death, and not just fail to start.
      scheduler.settle();
      running = false;
      await(engine().crash());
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
    var id =
        catalog
            .get()
            .topic(topic)
            .orElseThrow(
                () -> new IllegalStateException("This engine knows no topic '" + topic + "'"))
            .partition(partition);
    try {
      if (!flipBitIn(storage.folder(id.folder()))
          && (mount == null || !flipBitIn(mount.store().folder(id.folder())))) {
        throw new IllegalStateException(id + " has stored no record that could be damaged");
      }
      onDamage.accept(id);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void coldDisk(ColdDisk state) {
    if (mount == null) {
      throw new IllegalStateException("This engine has no suvanto.cold.directory");
    }
    mount.become(state);
  }

  @Override
  public void heal() {
    endFaults();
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

  /** Begins a life, and does not wait. The last must have stopped. */
  void start() {
    running = true;
    engine = launch.apply(scheduler.newStage(this::delayMs, gate));
    var own = engine().context().node().catalog();
    own.started().thenRun(() -> catalog = own::state);
  }

  /** Begins a clean stop. A paused process has to run for that. */
  CompletionStage<Void> stop() {
    gate.open();
    if (running) {
      running = false;
      engine().closeAsync();
    }
    return engine().whenStopped();
  }

  void die(Death death) {
    running = false;
    doom = null;
    engine().crash();
    gate.open();
    var disks = mount == null ? List.of(storage) : List.of(storage, mount.disk());
    disks.forEach(death == Death.POWER_CUT ? MemoryStorage::powerCut : MemoryStorage::crash);
  }

  /** Puts in an empty disk, which has none of the old one's faults. The engine must be down. */
  void wipe() {
    mount = mount == null ? null : SimulatedMount.empty(random);
    storage = new MemoryStorage(random);
  }

  void endFaults() {
    freeDisk();
    failForces(0);
    if (mount != null) {
      mount.become(ColdDisk.SOUND);
    }
    slowDisk(Duration.ZERO);
    stallingDisk(Duration.ZERO);
    busyProcessor(Duration.ZERO);
    doom = null;
    storage.haltAfter(Integer.MAX_VALUE);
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
