package dev.suvanto.persistence.directory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.suvanto.persistence.directory.DirectoryRefusedException.Reason;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A directory of backups: plain files that only their owner can read. Its file {@code format} holds
 * the line {@code suvanto backup 1}. One writer at a time has its lock. A reader takes none and
 * writes nothing, so the directory may lie on a read-only mount. Thread-safe; calls block.
 */
public final class BackupDirectory implements Closeable {
  static final String KIND = "suvanto backup ";
  private static final String LINE = KIND + "1\n";

  private final Path path;
  private final @Nullable DirectoryLock lock;
  private final Set<FileChannel> writing = new HashSet<>();
  private boolean closed;

  private BackupDirectory(Path path, @Nullable DirectoryLock lock) {
    this.path = path;
    this.lock = lock;
  }

  /**
   * Opens one that exists.
   *
   * @throws DirectoryRefusedException if it is anything else
   */
  public static BackupDirectory forReading(Path directory) throws IOException {
    Path path = directory.toAbsolutePath();
    if (isEmpty(path)) {
      throw refusal(Reason.MISSING, path, "it is missing or empty. Check the path and its mount.");
    }
    return new BackupDirectory(path, null);
  }

  /**
   * Locks one, and makes it if it is missing or empty.
   *
   * @throws DirectoryRefusedException with its contents unchanged
   */
  public static BackupDirectory forWriting(Path directory) throws IOException {
    Path path = directory.toAbsolutePath();
    if (isEmpty(path)) {
      PrivateDirectory.create(path, why -> refusal(Reason.FOREIGN, path, why));
    }
    var opened = new BackupDirectory(path, lock(path));
    try {
      if (isEmpty(path)) {
        opened.replace(Format.FILE, LINE.getBytes(ISO_8859_1));
      }
      return opened;
    } catch (IOException | RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  private static DirectoryLock lock(Path path) throws IOException {
    try {
      return DirectoryLock.acquire(path);
    } catch (DirectoryRefusedException e) {
      throw refusal(
          Reason.LOCKED, path, "another backup or pruning is at work in it. Wait for that to end.");
    }
  }

  /** Refuses what is neither empty nor a directory of backups in our format. */
  private static boolean isEmpty(Path path) throws IOException {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw refusal(Reason.FOREIGN, path, "it is a file. Name a directory.");
    }
    if (Disk.list(path).stream().allMatch(Format::isHarmless)) {
      return true;
    }
    var line = Format.start(path.resolve(Format.FILE));
    if (line.equals(LINE)) {
      return false;
    }
    throw line.startsWith(KIND)
        ? refusal(
            Reason.NEWER_FORMAT,
            path,
            "its 'format' file is damaged, or names another format than 1. Use the version of Suvanto that wrote it.")
        : refusal(
            Reason.FOREIGN,
            path,
            "it holds other files, and no 'format' file of a backup. Nothing in it was changed. Check the path; a first backup needs an empty or a new directory.");
  }

  private static DirectoryRefusedException refusal(Reason reason, Path path, String why) {
    return new DirectoryRefusedException(
        reason, "The backup directory " + path + " cannot be used: " + why);
  }

  public Path path() {
    return path;
  }

  /** The names of its files, sorted. */
  public List<String> list() throws IOException {
    return Disk.list(path);
  }

  public InputStream open(String name) throws IOException {
    return Files.newInputStream(path.resolve(name));
  }

  /** The size of a file, or 0 if it is missing. */
  public long sizeBytes(String name) {
    return path.resolve(name).toFile().length();
  }

  /** Creates a file under a new name. Closing the directory closes it too. */
  public synchronized FileChannel create(String name) throws IOException {
    requireLock();
    var channel =
        FileChannel.open(
            path.resolve(name),
            Set.of(CREATE_NEW, WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    writing.removeIf(earlier -> !earlier.isOpen());
    writing.add(channel);
    return channel;
  }

  /** Stores a small file durably, whole or not at all, and only after every earlier file's name. */
  public synchronized void replace(String name, byte[] content) throws IOException {
    var unfinished = name + DiskFolder.UNFINISHED_SUFFIX;
    delete(unfinished);
    try (var channel = create(unfinished)) {
      Disk.write(channel, 0, content);
      channel.force(false);
    }
    forceNames();
    Files.move(path.resolve(unfinished), path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    forceNames();
  }

  /** A power cut may undo it, until {@link #forceNames}. */
  public synchronized void delete(String name) throws IOException {
    requireLock();
    Files.deleteIfExists(path.resolve(name));
  }

  public void forceNames() throws IOException {
    Disk.forceDirectory(path);
  }

  private void requireLock() throws IOException {
    if (closed || lock == null) {
      throw new IOException("The backup directory " + path + " is not open for writing");
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (!closed) {
      closed = true;
      try (lock) {
        for (var channel : writing) {
          channel.close();
        }
      }
    }
  }
}
