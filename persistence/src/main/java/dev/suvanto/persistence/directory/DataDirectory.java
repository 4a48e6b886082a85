package dev.suvanto.persistence.directory;

import dev.suvanto.persistence.chronicle.JdkPackages;
import dev.suvanto.persistence.directory.DirectoryRefusedException.Reason;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The storage of one node, which holds the directory's lock until it is closed.
 *
 * <pre>
 * format    the version of all that is here
 * lock      empty; locked by the process that has the directory open
 * reserve   zeros, given up when the disk is full
 * cold/     if it has a cold directory: where that is, and what lies there
 * NAME/     a folder for the catalog, for each partition, and for pipelines' state
 * </pre>
 */
public final class DataDirectory implements Storage {
  private static final Logger LOG = LoggerFactory.getLogger(DataDirectory.class);
  private static final String WARM_UP = ".warm-up";
  private static final AtomicBoolean WARM = new AtomicBoolean();

  private final Path path;
  private final DirectoryLock lock;
  private final Space space;
  private final OpenFiles openFiles;
  private boolean closed;

  private DataDirectory(Path path, DirectoryLock lock, DirectorySettings settings) {
    this.path = path;
    this.lock = lock;
    space = new Space(path, settings.reserveBytes());
    openFiles = new OpenFiles(path);
  }

  /**
   * Opens a directory, creating it if it is missing or empty. Does not load Chronicle.
   *
   * @throws DirectoryRefusedException with the directory's contents unchanged
   */
  public static DataDirectory open(Path directory, DirectorySettings settings) throws IOException {
    Path path = directory.toAbsolutePath();
    requireJdkPackages(path, settings);
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw new DirectoryRefusedException(
          Reason.FOREIGN, path, "it is a file. Use an empty or a new directory.");
    }
    // Before the lock too, whose file would litter a directory that is not ours.
    Format.check(path);
    createDurably(path);
    var opened = new DataDirectory(path, DirectoryLock.acquire(path), settings);
    try {
      if (Format.check(path)) {
        opened.root().replace(Format.FILE, Format.content());
      }
      return opened;
    } catch (IOException | RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  /**
   * Opens a missing or empty directory for a restore. Nobody can {@link #open} it, after a crash
   * either, before {@link #finishRestore}.
   *
   * @throws DirectoryRefusedException with the directory's contents unchanged
   */
  public static DataDirectory beginRestore(Path directory, DirectorySettings settings)
      throws IOException {
    Path path = directory.toAbsolutePath();
    requireJdkPackages(path, settings);
    requireEmpty(path);
    PrivateDirectory.create(path, why -> restoreRefusal(path, why));
    var opened = new DataDirectory(path, DirectoryLock.acquire(path), settings);
    try {
      requireEmpty(path);
      opened.root().replace(Format.FILE, Format.restoring());
      return opened;
    } catch (IOException | RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  /** All else must be durable. */
  public void finishRestore() throws IOException {
    root().replace(Format.FILE, Format.content());
  }

  private static void requireEmpty(Path path) throws IOException {
    if (Files.isRegularFile(path) || !Disk.list(path).stream().allMatch(Format::isHarmless)) {
      throw restoreRefusal(
          path, "it is not an empty directory. Nothing was changed. Use an empty or a new one.");
    }
  }

  private static DirectoryRefusedException restoreRefusal(Path path, String why) {
    return new DirectoryRefusedException(
        Reason.FOREIGN, "Nothing can be restored to " + path + ": " + why);
  }

  static void createDurably(Path path) throws IOException {
    Path parent = path.getParent();
    if (parent != null && !Files.isDirectory(path)) {
      createDurably(parent);
      Files.createDirectories(path);
      Disk.forceDirectory(parent);
    }
  }

  private static void requireJdkPackages(Path path, DirectorySettings settings)
      throws DirectoryRefusedException {
    if (JdkPackages.areOpen()) {
      return;
    }
    var refusal =
        new DirectoryRefusedException(
            Reason.JVM_FLAGS,
            path,
            "Chronicle Queue needs packages of the JDK that are closed to it, and Suvanto %s open them. Start the JVM with %s"
                .formatted(
                    settings.openJdkPackages() ? "could not" : "is set not to", JdkPackages.FLAGS));
    if (!settings.openJdkPackages()) {
      throw refusal;
    }
    try {
      JdkPackages.open();
    } catch (ReflectiveOperationException | RuntimeException e) {
      refusal.initCause(e);
      throw refusal;
    }
  }

  /**
   * Loads Chronicle by making a segment and deleting it, so that the first append need not. Blocks
   * for some tenths of a second, once in a JVM. It cannot fail: what is wrong shows at that append.
   */
  public synchronized void warmUp() {
    if (closed || !WARM.compareAndSet(false, true)) {
      return;
    }
    try {
      root().delete(WARM_UP);
      try (var segment = root().createSegment(WARM_UP)) {
        segment.append(new byte[1], new byte[1], 0, 1);
      }
      root().delete(WARM_UP);
    } catch (IOException e) {
      LOG.debug("Could not warm up in {}", path, e);
    }
  }

  private DiskFolder root() {
    return new DiskFolder(path, true, space, openFiles);
  }

  @Override
  public Folder folder(String name) {
    return new DiskFolder(DiskFolder.child(path, name), false, space, openFiles);
  }

  @Override
  public Optional<Path> directoryOf(String name) {
    return Optional.of(DiskFolder.child(path, name));
  }

  @Override
  public List<String> folders() throws IOException {
    openFiles.requireOpen();
    return Disk.list(path).stream()
        .filter(name -> !Format.isHarmless(name) && !name.equals(WARM_UP))
        .filter(name -> Files.isDirectory(path.resolve(name)))
        .toList();
  }

  @Override
  public void delete(String name) throws IOException {
    openFiles.requireOpen();
    Disk.delete(DiskFolder.child(path, name));
    Disk.forceDirectory(path);
  }

  /** Frees every file and mapping that is still open, without forcing, and then the lock. */
  @Override
  public synchronized void close() throws IOException {
    if (!closed) {
      closed = true;
      try (lock) {
        openFiles.closeAll();
      }
    }
  }
}
