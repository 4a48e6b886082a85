package dev.suvanto.persistence.directory;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.suvanto.persistence.storage.ColdStore;
import dev.suvanto.persistence.storage.ColdUnavailableException;
import dev.suvanto.persistence.storage.PlainFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One data directory's part of a cold directory, which any number of them can share.
 *
 * <pre>
 * suvanto-ID/
 *   owner              a {@link ColdLink}
 *   lock               empty; locked by the process that writes here
 *   FOLDER/SEGMENT     the bytes of the segment's file
 * </pre>
 *
 * Nothing here ever creates {@code suvanto-ID}, so nothing can be written to a bare mount point or
 * to another's directory, even if the mount goes between a check and a write.
 */
final class ColdDirectory implements ColdStore {
  private final ColdLink link;
  private final Path home;
  private final OpenFiles openFiles;

  /** Guards the lock. Closing does not take it, since a dead mount can hold its owner for ever. */
  private final Object checking = new Object();

  private @Nullable DirectoryLock lock;
  private @Nullable Object lockedKey;

  /** The link names the data directory as it is now. */
  ColdDirectory(ColdLink link) {
    this.link = link;
    home = link.home();
    openFiles = new OpenFiles(link.data());
  }

  @Override
  public void check() throws IOException {
    synchronized (checking) {
      openFiles.requireOpen();
      try {
        claim(owner());
      } catch (IOException e) {
        unlock();
        throw e;
      }
    }
  }

  private ColdLink owner() throws IOException {
    var owner = ColdLink.read(link.inCold()).filter(found -> found.id().equals(link.id()));
    if (owner.isEmpty()) {
      throw unavailable(whyAbsent());
    }
    Path other = owner.get().data();
    if (isUsedBy(other) && !Files.isSameFile(other, link.data())) {
      throw unavailable(
          "%s belongs to the data directory %s, of which %s is a copy"
              .formatted(home.getFileName(), other, link.data()));
    }
    return owner.get();
  }

  private boolean isUsedBy(Path data) throws IOException {
    var theirs = ColdLink.read(ColdLink.inData(data)).map(ColdLink::home).orElse(null);
    return theirs != null && Files.exists(theirs) && Files.isSameFile(theirs, home);
  }

  private String whyAbsent() throws IOException {
    if (!Files.isDirectory(link.cold())) {
      return "it does not exist";
    }
    if (Files.isDirectory(home)) {
      return link.inCold() + " is missing, damaged or another node's";
    }
    return Disk.list(link.cold()).stream().allMatch(Format::isHarmless)
        ? "it is empty, as a mount point is with nothing mounted"
        : "it lacks this node's %s, so it is another node's, another cluster's or another disk"
            .formatted(home.getFileName());
  }

  /**
   * Takes the lock, again if the directory has been mounted anew, and then signs the owner file.
   */
  private void claim(ColdLink owner) throws IOException {
    Object key = Files.readAttributes(home, BasicFileAttributes.class).fileKey();
    if (lock == null || !Objects.equals(key, lockedKey)) {
      unlock();
      try {
        lock = openFiles.add(DirectoryLock.acquire(home));
      } catch (DirectoryRefusedException e) {
        throw unavailable("an engine on a copy of this data directory has locked " + home);
      }
      lockedKey = key;
    }
    if (!owner.equals(link)) {
      link.write(link.inCold());
    }
  }

  private void unlock() throws IOException {
    var held = lock;
    lock = null;
    if (held != null) {
      openFiles.remove(held);
      held.close();
    }
  }

  @Override
  public PlainFile create(String folder, String name) throws IOException {
    check();
    if (!Files.isDirectory(path(folder))) {
      Files.createDirectory(path(folder));
    }
    Files.deleteIfExists(path(folder, name));
    return openFiles.add(new OpenFile(path(folder, name), CREATE_NEW, WRITE));
  }

  @Override
  public void forceNames(String folder) throws IOException {
    Disk.forceDirectory(path(folder));
    Disk.forceDirectory(home);
  }

  /** A file under this node's id is this node's, so only its absence needs a check. */
  @Override
  public PlainFile open(String folder, String name) throws IOException {
    for (boolean again = false; ; again = true) {
      try {
        return openFiles.add(new OpenFile(path(folder, name), READ));
      } catch (NoSuchFileException e) {
        // It is lost only if it is missing between two checks: the mount may have just returned.
        check();
        if (again) {
          throw e;
        }
      }
    }
  }

  @Override
  public List<String> list(String folder) throws IOException {
    check();
    var names = Disk.list(path(folder));
    check();
    return names;
  }

  @Override
  public void delete(String folder, Collection<String> names) throws IOException {
    check();
    for (String name : names) {
      Files.deleteIfExists(path(folder, name));
    }
    if (list(folder).isEmpty()) {
      Files.deleteIfExists(path(folder));
      Disk.forceDirectory(home);
    } else {
      Disk.forceDirectory(path(folder));
    }
  }

  @Override
  public String locate() {
    return link.cold().toString();
  }

  @Override
  public String locate(String folder, String name) {
    return path(folder, name).toString();
  }

  @Override
  public void close() throws IOException {
    openFiles.closeAll();
  }

  private Path path(String folder) {
    return DiskFolder.child(home, folder);
  }

  private Path path(String folder, String name) {
    return DiskFolder.child(path(folder), name);
  }

  private ColdUnavailableException unavailable(String why) {
    return new ColdUnavailableException(locate(), why, null);
  }

  private final class OpenFile implements PlainFile {
    private final Path path;
    private final FileChannel channel;

    OpenFile(Path path, OpenOption... options) throws IOException {
      this.path = path;
      channel = FileChannel.open(path, options);
    }

    @Override
    public long sizeBytes() throws IOException {
      return channel.size();
    }

    @Override
    public byte[] read(long position, int length) throws IOException {
      return Disk.read(channel, path, position, length);
    }

    @Override
    public void write(long position, byte[] bytes) throws IOException {
      Disk.write(channel, position, bytes);
    }

    @Override
    public void force() throws IOException {
      channel.force(false);
    }

    @Override
    public void close() throws IOException {
      openFiles.remove(this);
      channel.close();
    }
  }
}
