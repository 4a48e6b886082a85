package dev.suvanto.persistence.directory;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.suvanto.persistence.chronicle.ExcerptQueue;
import dev.suvanto.persistence.storage.SegmentFile;
import dev.suvanto.persistence.storage.SegmentWriter;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A segment that Chronicle appends to, over zeros that were written first to claim their space. */
final class DiskSegmentWriter extends DiskFile implements SegmentWriter {
  /** Chronicle touches a little past an excerpt, and a fault may claim several pages at once. */
  private static final int MARGIN_BYTES = 32 << 10;

  private static final int LEAST_STEP_BYTES = 64 << 10;
  private static final int LARGEST_STEP_BYTES = 1 << 20;

  private final Space space;
  private final ExcerptQueue queue;
  private long zeroedPosition = ExcerptQueue.PREWRITTEN_BYTES;

  private DiskSegmentWriter(DiskFolder folder, Path path, Space space, ExcerptQueue queue)
      throws IOException {
    super(folder, path, space::essential);
    this.space = space;
    this.queue = queue;
  }

  static DiskSegmentWriter create(DiskFolder folder, Path directory, Space space)
      throws IOException {
    for (String name : ExcerptQueue.PREWRITTEN_FILES) {
      space.bulk(directory, () -> prewrite(directory.resolve(name)));
    }
    var queue = ExcerptQueue.create(directory);
    try {
      return new DiskSegmentWriter(folder, directory.resolve(ExcerptQueue.DATA_FILE), space, queue);
    } catch (IOException e) {
      queue.close();
      throw e;
    }
  }

  private static void prewrite(Path file) throws IOException {
    try (var channel = FileChannel.open(file, CREATE, WRITE)) {
      Disk.writeZeros(channel, 0, ExcerptQueue.PREWRITTEN_BYTES);
    }
  }

  @Override
  public void append(byte[] prefix, byte[] data, int start, int length) throws IOException {
    int framedBytes = SegmentFile.framedBytes(prefix.length + length);
    long needed = queue.position() + framedBytes + MARGIN_BYTES;
    if (needed > zeroedPosition) {
      zeroPast(needed);
    }
    queue.append(prefix, data, start, length);
  }

  /** The step grows with the segment, so that a thousand quiet logs claim little. */
  private void zeroPast(long position) throws IOException {
    long step =
        Math.max(LEAST_STEP_BYTES, Math.min(LARGEST_STEP_BYTES, Long.highestOneBit(position / 4)));
    long to = (position / step + 1) * step;
    space.bulk(path, () -> Disk.writeZeros(channel, zeroedPosition, to));
    zeroedPosition = to;
  }

  @Override
  public void endAppends() {
    queue.close();
  }

  @Override
  public void close() throws IOException {
    try (queue) {
      super.close();
    }
  }
}
