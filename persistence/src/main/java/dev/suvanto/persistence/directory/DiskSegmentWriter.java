package dev.suvanto.persistence.directory;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.suvanto.persistence.chronicle.ExcerptQueue;
import dev.suvanto.persistence.storage.SegmentFile;
import dev.suvanto.persistence.storage.SegmentWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * A segment that Chronicle appends to, over zeros that were written first to claim their space.
 *
 * <p>How the zeros are written decides what a force costs. Linux caches a file in units as large as
 * the writes that made it, takes one page fault for each, and writes a whole unit back when one
 * byte has changed through a mapping. Large units are therefore fast while forces are far apart,
 * and small ones while each covers little, so the size follows the bytes between forces.
 *
 * <p>A large batch's bytes go into their excerpt through the file instead of the mapping. A force
 * must take back the right to write to every mapped page that has changed, and interrupts the other
 * cores for each, which costs more than the disk does.
 */
final class DiskSegmentWriter extends DiskFile implements SegmentWriter {
  /** Chronicle touches a little past an excerpt. */
  private static final int MARGIN_BYTES = 16 << 10;

  private static final int BULK_BYTES = 8 << 10;
  private static final int PAGE_BYTES = 4 << 10;
  private static final int LEAST_PIECE_BYTES = 16 << 10;

  /** A force that meets new blocks must record them too, so small forces should seldom meet any. */
  private static final int LEAST_STEP_BYTES = 256 << 10;

  /** Below this, writing zeros ahead costs less than recording new blocks with every force. */
  private static final int SMALL_FORCE_BYTES = 96 << 10;

  private final Space space;
  private final ExcerptQueue queue;
  private volatile long forcedPosition;
  private volatile long lastForceBytes;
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
      // Every append changes the first page, which had better be a unit by itself.
      Disk.writeZeros(channel, 0, PAGE_BYTES, PAGE_BYTES);
      Disk.writeZeros(channel, PAGE_BYTES, ExcerptQueue.PREWRITTEN_BYTES, LEAST_PIECE_BYTES);
    }
  }

  @Override
  public void append(byte[] prefix, byte[] data, int start, int length) throws IOException {
    int framedBytes = SegmentFile.framedBytes(prefix.length + length);
    long needed = queue.position() + framedBytes + MARGIN_BYTES;
    if (length >= BULK_BYTES) {
      if (needed > zeroedPosition
          && Math.max(lastForceBytes, needed - forcedPosition) < SMALL_FORCE_BYTES) {
        zeroPast(needed);
      }
      writeThrough(queue.dataPosition(prefix.length), ByteBuffer.wrap(data, start, length), needed);
      queue.adopt(prefix, length);
      return;
    }
    if (needed > zeroedPosition) {
      zeroPast(needed);
    }
    queue.append(prefix, data, start, length);
  }

  /** Claims the space with the data itself, and with zeros only for the margin behind it. */
  private void writeThrough(long position, ByteBuffer data, long neededPosition)
      throws IOException {
    long end = position + data.remaining();
    long zerosFrom = Math.max(end, zeroedPosition);
    // If this fails part-way, the next append zeroes what it left.
    zeroedPosition = position;
    space.bulk(
        path,
        () -> {
          Disk.write(channel, position, data);
          Disk.writeZeros(channel, zerosFrom, neededPosition, Disk.LARGEST_PIECE_BYTES);
        });
    zeroedPosition = Math.max(zerosFrom, neededPosition);
  }

  private void zeroPast(long position) throws IOException {
    long betweenForces = Math.max(lastForceBytes, position - forcedPosition);
    long piece =
        Math.min(
            Disk.LARGEST_PIECE_BYTES,
            Math.max(LEAST_PIECE_BYTES, Long.highestOneBit(betweenForces / 8)));
    // A small segment takes small steps, so that a thousand quiet logs claim little.
    long step = Math.max(piece, Math.min(LEAST_STEP_BYTES, Long.highestOneBit(position)));
    long to = (position / step + 1) * step;
    space.bulk(path, () -> Disk.writeZeros(channel, zeroedPosition, to, (int) piece));
    zeroedPosition = to;
  }

  @Override
  public void force() throws IOException {
    long position = queue.position();
    lastForceBytes = position - forcedPosition;
    forcedPosition = position;
    super.force();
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
