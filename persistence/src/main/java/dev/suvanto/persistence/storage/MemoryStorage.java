package dev.suvanto.persistence.storage;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/**
 * A disk in memory that fails as real ones do, and always in the same way for the same seed.
 * Closing it keeps its contents, so that the next engine can start on them. Thread-safe.
 *
 * <p>It keeps apart what the operating system would show and what has reached the disk, for the
 * bytes of files and for their names. Each call that changes either is a <em>step</em>.
 */
public final class MemoryStorage implements Storage {
  /** How far past its capacity the disk lets the writes go that clearing it depends on. */
  public static final long RESERVE_BYTES = 1 << 20;

  private final RandomGenerator random;
  private final Map<String, MemoryFolder> folders = new TreeMap<>();
  private long capacityBytes = Long.MAX_VALUE;
  private long steps;
  private long lastStep = Long.MAX_VALUE;
  private Runnable onHalt = () -> {};
  private long forces;
  private int forcesToFail;
  private int life;
  private int openFiles;

  public MemoryStorage(RandomGenerator random) {
    // The first draws of a java.util.Random hardly differ between neighbouring seeds.
    this.random = new SplittableRandom(random.nextLong());
  }

  @Override
  public synchronized MemoryFolder folder(String name) {
    return folders.computeIfAbsent(name, absent -> new MemoryFolder(this, name));
  }

  @Override
  public synchronized List<String> folders() {
    return folders.keySet().stream().filter(name -> folder(name).exists()).toList();
  }

  @Override
  public synchronized void delete(String name) throws IOException {
    folder(name).deleteAll();
  }

  @Override
  public void close() {}

  /**
   * The process dies: open files become unusable, and all that was written stays, forced or not.
   */
  public synchronized void crash() {
    life++;
    openFiles = 0;
    lastStep = Long.MAX_VALUE;
  }

  /**
   * A crash that also loses or tears unforced bytes, and undoes unforced creations and deletions.
   */
  public synchronized void powerCut() {
    crash();
    folders.values().forEach(folder -> folder.powerCut(random));
  }

  /** The power cut that leaves nothing to chance: only what was forced is left. */
  public synchronized void powerCutLosingAll() {
    folders.values().forEach(MemoryFolder::loseUnforced);
    powerCut();
  }

  /** Lets this many more steps happen, and then fails them all until a crash or a power cut. */
  public synchronized void haltAfter(long moreSteps) {
    haltAfter(moreSteps, () -> {});
  }

  /** Likewise, and runs {@code onHalt} inside each step that fails for it. */
  public synchronized void haltAfter(long moreSteps, Runnable onHalt) {
    this.onHalt = onHalt;
    lastStep = steps + moreSteps;
  }

  /** Makes the next forces fail. What they should have stored stays readable until a power cut. */
  public synchronized void failForces(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("The forces to fail cannot be " + count + ".");
    }
    forcesToFail = count;
  }

  /** Segments stop growing when {@link #usedBytes} would pass this. */
  public synchronized void capacity(long bytes) {
    capacityBytes = bytes;
  }

  public synchronized long usedBytes() {
    return folders.values().stream().mapToLong(MemoryFolder::usedBytes).sum();
  }

  public synchronized long steps() {
    return steps;
  }

  /** How many times a file or a folder has been forced. */
  public synchronized long forces() {
    return forces;
  }

  public synchronized int openFiles() {
    return openFiles;
  }

  /** Whether these bytes lie anywhere in any file. */
  public synchronized boolean contains(byte[] bytes) throws IOException {
    for (var folder : folders.values()) {
      if (folder.contains(bytes)) {
        return true;
      }
    }
    return false;
  }

  void step() throws IOException {
    if (steps >= lastStep) {
      onHalt.run();
      throw new IOException("The simulated machine has halted");
    }
    steps++;
  }

  /** Takes the step of a force, and says whether that force works. */
  boolean force() throws IOException {
    step();
    forces++;
    if (forcesToFail == 0) {
      return true;
    }
    forcesToFail--;
    return false;
  }

  boolean hasRoom(long moreBytes, long reserveBytes) {
    return moreBytes <= 0
        || capacityBytes == Long.MAX_VALUE
        || usedBytes() + moreBytes - reserveBytes <= capacityBytes;
  }

  /** Counts an open file, and returns the life of the process that it belongs to. */
  int opened() {
    openFiles++;
    return life;
  }

  boolean isLiving(int openedIn) {
    return openedIn == life;
  }

  void closed() {
    openFiles--;
  }
}
