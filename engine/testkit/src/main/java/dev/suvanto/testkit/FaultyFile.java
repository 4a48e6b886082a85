package dev.suvanto.testkit;

import static java.util.Objects.requireNonNull;

import dev.suvanto.persistence.storage.PlainFile;
import dev.suvanto.persistence.storage.SegmentFile;
import dev.suvanto.persistence.storage.SegmentWriter;
import java.io.IOException;
import java.nio.file.Path;

/** A real file on a {@link FaultyDisk}. A force only moves the line that a power cut respects. */
class FaultyFile implements PlainFile {
  final FaultyDisk disk;
  final Unforced unforced;
  private final PlainFile real;
  private final Path path;
  private final long reserveBytes;

  interface Writing {
    void run() throws IOException;
  }

  FaultyFile(PlainFile real, Path path, FaultyDisk disk, long reserveBytes) throws IOException {
    this.real = real;
    this.path = path;
    this.disk = disk;
    this.reserveBytes = reserveBytes;
    unforced = disk.track(path, real.sizeBytes());
  }

  @Override
  public long sizeBytes() throws IOException {
    return real.sizeBytes();
  }

  @Override
  public byte[] read(long position, int length) throws IOException {
    return real.read(position, length);
  }

  @Override
  public void write(long position, byte[] bytes) throws IOException {
    change(position, bytes.length, () -> real.write(position, bytes));
  }

  final void change(long position, int length, Writing writing) throws IOException {
    synchronized (disk) {
      long growth = Math.max(0, position + length - unforced.sizeBytes);
      disk.requireRoom(path, growth, reserveBytes);
      unforced.beforeWrite(real, position, length);
      writing.run();
      unforced.sizeBytes += growth;
      disk.use(growth);
    }
  }

  @Override
  public void force() throws IOException {
    synchronized (disk) {
      boolean well = false;
      try {
        disk.force(path);
        well = true;
      } finally {
        unforced.forced(well);
      }
    }
  }

  @Override
  public void close() throws IOException {
    real.close();
  }

  static class Segment extends FaultyFile implements SegmentFile {
    private final SegmentFile segment;
    private final Path directory;

    Segment(SegmentFile segment, Path directory, FaultyDisk disk) throws IOException {
      super(segment, FaultyDisk.dataOf(directory), disk, 0);
      this.segment = segment;
      this.directory = directory;
    }

    @Override
    public void truncate(long sizeBytes) throws IOException {
      synchronized (disk) {
        segment.truncate(sizeBytes);
        disk.use(Math.min(0, sizeBytes - unforced.sizeBytes));
        unforced.truncated(sizeBytes);
      }
    }

    @Override
    public void forceName() throws IOException {
      disk.forceNames(requireNonNull(directory.getParent()));
    }
  }

  static final class Writer extends Segment implements SegmentWriter {
    private final SegmentWriter writer;
    private long position = FIRST_EXCERPT_POSITION;

    private Writer(SegmentWriter writer, Path directory, FaultyDisk disk) throws IOException {
      super(writer, directory, disk);
      this.writer = writer;
    }

    /** Chronicle has written the header already, but nothing has forced it. */
    static Writer of(SegmentWriter writer, Path directory, FaultyDisk disk) throws IOException {
      synchronized (disk) {
        var unforced = disk.track(FaultyDisk.dataOf(directory), 0);
        unforced.beforeWrite(writer, 0, FIRST_EXCERPT_POSITION);
        unforced.sizeBytes = FIRST_EXCERPT_POSITION;
        disk.use(FIRST_EXCERPT_POSITION);
        disk.created(directory);
        return new Writer(writer, directory, disk);
      }
    }

    @Override
    public void append(byte[] prefix, byte[] data, int start, int length) throws IOException {
      int framedBytes = SegmentFile.framedBytes(prefix.length + length);
      change(position, framedBytes, () -> writer.append(prefix, data, start, length));
      position += framedBytes;
    }

    @Override
    public void endAppends() {
      writer.endAppends();
    }
  }
}
