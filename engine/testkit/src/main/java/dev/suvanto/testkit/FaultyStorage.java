package dev.suvanto.testkit;

import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.PlainFile;
import dev.suvanto.persistence.storage.SegmentFile;
import dev.suvanto.persistence.storage.SegmentWriter;
import dev.suvanto.persistence.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** One life's view of a real directory on a {@link FaultyDisk}. */
record FaultyStorage(Storage real, FaultyDisk disk) implements Storage {
  @Override
  public Folder folder(String name) {
    return new FaultyFolder(real.folder(name), disk);
  }

  @Override
  public Optional<Path> directoryOf(String name) {
    return real.directoryOf(name);
  }

  @Override
  public List<String> folders() throws IOException {
    return real.folders();
  }

  @Override
  public void delete(String name) throws IOException {
    real.delete(name);
    disk.deleted(Path.of(real.folder(name).locate("")));
  }

  @Override
  public void close() throws IOException {
    real.close();
  }

  private record FaultyFolder(Folder real, FaultyDisk disk) implements Folder {
    @Override
    public Optional<byte[]> read(String name) throws IOException {
      return real.read(name);
    }

    @Override
    public void replace(String name, byte[] content) throws IOException {
      disk.requireRoom(path(name), content.length, FaultyDisk.RESERVE_BYTES);
      disk.force(path(name));
      real.replace(name, content);
      disk.deleted(path(name));
      forceNames();
    }

    @Override
    public void replaceIfRoom(String name, byte[] content) throws IOException {
      if (disk.hasRoom(content.length, 0)) {
        replace(name, content);
      }
    }

    @Override
    public PlainFile file(String name) throws IOException {
      forceNames();
      return new FaultyFile(real.file(name), path(name), disk, FaultyDisk.RESERVE_BYTES);
    }

    @Override
    public PlainFile scratch(String name) throws IOException {
      forceNames();
      return new FaultyFile(real.scratch(name), path(name), disk, 0);
    }

    @Override
    public SegmentWriter createSegment(String name) throws IOException {
      disk.requireRoom(path(name), SegmentFile.FIRST_EXCERPT_POSITION, 0);
      return FaultyFile.Writer.of(real.createSegment(name), path(name), disk);
    }

    @Override
    public SegmentFile openSegment(String name) throws IOException {
      return new FaultyFile.Segment(real.openSegment(name), path(name), disk);
    }

    @Override
    public List<String> list() throws IOException {
      return real.list();
    }

    @Override
    public void delete(String name) throws IOException {
      real.delete(name);
      disk.deleted(path(name));
    }

    @Override
    public void forceNames() throws IOException {
      disk.forceNames(path(""));
    }

    @Override
    public String locateSegment(String name) {
      return real.locateSegment(name);
    }

    @Override
    public String locate(String name) {
      return real.locate(name);
    }

    private Path path(String name) {
      return Path.of(real.locate(name));
    }
  }
}
