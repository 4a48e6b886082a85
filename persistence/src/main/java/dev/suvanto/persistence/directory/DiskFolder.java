package dev.suvanto.persistence.directory;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.suvanto.persistence.chronicle.ExcerptQueue;
import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.PlainFile;
import dev.suvanto.persistence.storage.SegmentFile;
import dev.suvanto.persistence.storage.SegmentWriter;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A directory of plain files, and of segments, each of which is a directory for Chronicle. */
final class DiskFolder implements Folder {
  static final String UNFINISHED_SUFFIX = ".new";
  private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[^/\\\\\\x00]+");

  private final Path path;
  private final Space space;
  private final OpenFiles openFiles;

  /** Whether the folder's own entry in its parent is known to be durable. */
  private volatile boolean anchored;

  DiskFolder(Path path, boolean anchored, Space space, OpenFiles openFiles) {
    this.path = path;
    this.anchored = anchored;
    this.space = space;
    this.openFiles = openFiles;
  }

  /** A name's place in a directory, which it cannot lead out of. */
  static Path child(Path directory, String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("'" + name + "' cannot name a file in " + directory);
    }
    return directory.resolve(name);
  }

  @Override
  public Optional<byte[]> read(String name) throws IOException {
    try (var file = new DiskFile(this, resolve(name), space::essential)) {
      return Optional.of(file.read(0, Math.toIntExact(file.sizeBytes())));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public void replace(String name, byte[] content) throws IOException {
    replace(name, content, space::essential);
  }

  @Override
  public void replaceIfRoom(String name, byte[] content) throws IOException {
    try {
      replace(name, content, space::bulk);
    } catch (DiskFullException e) {
      // An older version of the file is as good as none.
    }
  }

  private void replace(String name, byte[] content, Space.Claim claim) throws IOException {
    Path target = resolve(name);
    Path unfinished = resolve(name + UNFINISHED_SUFFIX);
    try {
      claim.write(
          target,
          () -> {
            create();
            try (var channel = FileChannel.open(unfinished, CREATE, WRITE, TRUNCATE_EXISTING)) {
              Disk.write(channel, 0, content);
              channel.force(false);
            }
            Files.move(unfinished, target, StandardCopyOption.ATOMIC_MOVE);
          });
    } catch (DiskFullException e) {
      Files.deleteIfExists(unfinished);
      throw e;
    }
    forceNames();
  }

  @Override
  public PlainFile file(String name) throws IOException {
    return open(name, space::essential);
  }

  @Override
  public PlainFile scratch(String name) throws IOException {
    return open(name, space::bulk);
  }

  private PlainFile open(String name, Space.Claim claim) throws IOException {
    Path file = resolve(name);
    if (!Files.exists(file)) {
      claim.write(
          file,
          () -> {
            create();
            FileChannel.open(file, CREATE, WRITE).close();
          });
    }
    // Also for a file that exists: the process that made it may have died before this point.
    forceNames();
    return openFiles.add(new DiskFile(this, file, claim));
  }

  @Override
  public SegmentWriter createSegment(String name) throws IOException {
    Path directory = resolve(name);
    space.bulk(
        directory,
        () -> {
          create();
          Files.createDirectory(directory);
        });
    try {
      return openFiles.add(DiskSegmentWriter.create(this, directory, space));
    } catch (IOException e) {
      Disk.delete(directory);
      throw e;
    }
  }

  @Override
  public SegmentFile openSegment(String name) throws IOException {
    Path file = resolve(name).resolve(ExcerptQueue.DATA_FILE);
    return openFiles.add(new DiskFile(this, file, space::essential));
  }

  @Override
  public List<String> list() throws IOException {
    openFiles.requireOpen();
    return Disk.list(path);
  }

  @Override
  public void delete(String name) throws IOException {
    Disk.delete(resolve(name));
  }

  @Override
  public String locateSegment(String name) {
    return path.resolve(name).resolve(ExcerptQueue.DATA_FILE).toString();
  }

  @Override
  public String locate(String name) {
    return path.resolve(name).toString();
  }

  OpenFiles openFiles() {
    return openFiles;
  }

  @Override
  public void forceNames() throws IOException {
    Disk.forceDirectory(path);
    if (!anchored) {
      Disk.forceParent(path);
      anchored = true;
    }
  }

  private void create() throws IOException {
    if (!Files.isDirectory(path)) {
      anchored = false;
      PrivateDirectory.createAll(path);
    }
  }

  private Path resolve(String name) throws IOException {
    openFiles.requireOpen();
    return child(path, name);
  }
}
