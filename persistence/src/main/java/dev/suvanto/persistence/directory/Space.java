package dev.suvanto.persistence.directory;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.suvanto.persistence.storage.DiskFullException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Shares out a disk's last bytes. A file of zeros holds some back. Writes that clearing the disk
 * depends on take from it when they find no room; bulk writes are refused until it is whole again.
 */
final class Space {
  static final String RESERVE_FILE = "reserve";

  /** Given up a little at a time, so that another process cannot take it all. */
  private static final long RELEASE_STEP_BYTES = 256 << 10;

  /** A write that fails with less than this left failed for want of room, whatever it says. */
  private static final long NEARLY_FULL_BYTES = 64 << 10;

  private final Path directory;
  private final long reserveBytes;
  private volatile boolean armed;

  /** A write that may be tried again from its start. */
  interface Write {
    void run() throws IOException;
  }

  /** One of the two ways to find room for a write. */
  interface Claim {
    void write(Path file, Write write) throws IOException;
  }

  Space(Path directory, long reserveBytes) {
    this.directory = directory;
    this.reserveBytes = reserveBytes;
  }

  void bulk(Path file, Write write) throws IOException {
    try {
      if (!armed) {
        arm(file);
      }
      write.run();
    } catch (IOException e) {
      throw isFull(e) ? full(file, e) : e;
    }
  }

  void essential(Path file, Write write) throws IOException {
    try {
      write.run();
    } catch (IOException e) {
      if (!isFull(e)) {
        throw e;
      }
      retryOnReserve(file, write);
    }
  }

  private synchronized void retryOnReserve(Path file, Write write) throws IOException {
    armed = false;
    while (true) {
      boolean released = release();
      try {
        write.run();
        return;
      } catch (IOException e) {
        if (!released || !isFull(e)) {
          throw isFull(e) ? full(file, e) : e;
        }
      }
    }
  }

  private boolean release() throws IOException {
    try (var reserve = FileChannel.open(directory.resolve(RESERVE_FILE), WRITE)) {
      long heldBytes = reserve.size();
      reserve.truncate(Math.max(0, heldBytes - RELEASE_STEP_BYTES));
      return heldBytes > 0;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  private synchronized void arm(Path file) throws IOException {
    try (var reserve = FileChannel.open(directory.resolve(RESERVE_FILE), CREATE, WRITE)) {
      long missingBytes = reserveBytes - reserve.size();
      if (missingBytes > 0 && usableBytes() < missingBytes) {
        throw DiskFullException.at(file.toString());
      }
      Disk.writeZeros(reserve, reserve.size(), reserveBytes, Disk.LARGEST_PIECE_BYTES);
      reserve.truncate(reserveBytes);
    }
    armed = true;
  }

  /** The JDK gives no error number, and the message may be in the user's language. */
  private boolean isFull(IOException e) {
    return DiskFullException.explains(e)
        || (Files.isDirectory(directory) && usableBytes() < NEARLY_FULL_BYTES);
  }

  private long usableBytes() {
    return directory.toFile().getUsableSpace();
  }

  private static IOException full(Path file, IOException cause) {
    var full = DiskFullException.at(file.toString());
    full.initCause(cause);
    return full;
  }
}
