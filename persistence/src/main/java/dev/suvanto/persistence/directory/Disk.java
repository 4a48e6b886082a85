package dev.suvanto.persistence.directory;

import static java.nio.file.StandardOpenOption.READ;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The calls on the file system that every kind of file here is made of. */
public final class Disk {
  private static final int SLICE_BYTES = 256 << 10;

  /**
   * The native buffers that heap arrays pass through. The JDK would keep one for every thread that
   * ever made a call, where this keeps one for each call that was under way at once.
   */
  private static final Deque<ByteBuffer> SPARE = new ConcurrentLinkedDeque<>();

  static final int LARGEST_PIECE_BYTES = 1 << 20;
  private static final ByteBuffer ZEROS =
      ByteBuffer.allocateDirect(LARGEST_PIECE_BYTES).asReadOnlyBuffer();

  private Disk() {}

  static void write(FileChannel channel, long position, byte[] bytes) throws IOException {
    write(channel, position, ByteBuffer.wrap(bytes));
  }

  /** Leaves the buffer's position where it is. */
  static void write(FileChannel channel, long position, ByteBuffer data) throws IOException {
    var passage = borrow();
    try {
      for (int at = 0; at < data.remaining(); ) {
        var slice = data.slice(data.position() + at, Math.min(SLICE_BYTES, data.remaining() - at));
        at +=
            channel.write(
                slice.isDirect() ? slice : passage.clear().put(slice).flip(), position + at);
      }
    } finally {
      SPARE.push(passage);
    }
  }

  /** Reads exactly this many bytes of an open file. */
  static byte[] read(FileChannel channel, Path file, long position, int length) throws IOException {
    var bytes = new byte[length];
    var passage = borrow();
    try {
      for (int at = 0; at < length; ) {
        int count =
            channel.read(passage.clear().limit(Math.min(SLICE_BYTES, length - at)), position + at);
        if (count < 0) {
          throw new EOFException(file + " ends before byte " + (position + length));
        }
        passage.get(0, bytes, at, count);
        at += count;
      }
    } finally {
      SPARE.push(passage);
    }
    return bytes;
  }

  private static ByteBuffer borrow() {
    var spare = SPARE.poll();
    return spare != null ? spare : ByteBuffer.allocateDirect(SLICE_BYTES);
  }

  /** Writes in pieces of a power of two, up to 1 MB, that end at multiples of it. */
  static void writeZeros(FileChannel channel, long from, long to, int pieceBytes)
      throws IOException {
    for (long at = from; at < to; ) {
      at +=
          channel.write(ZEROS.slice(0, (int) Math.min(pieceBytes - at % pieceBytes, to - at)), at);
    }
  }

  /** Makes a directory's entries durable. */
  static void forceDirectory(Path directory) throws IOException {
    try (var channel = FileChannel.open(directory, READ)) {
      channel.force(true);
    }
  }

  /** Makes the entry of a file or a directory durable. The path is absolute. */
  static void forceParent(Path path) throws IOException {
    forceDirectory(Objects.requireNonNull(path.getParent()));
  }

  /** The names in a directory, sorted; none if it is missing. */
  static List<String> list(Path directory) throws IOException {
    try (var entries = Files.list(directory)) {
      return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  /** Deletes a file or a tree, if it exists, beside any other thread that does. Follows no link. */
  public static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      for (String name : list(path)) {
        delete(path.resolve(name));
      }
    }
    Files.deleteIfExists(path);
  }
}
