package dev.suvanto.testkit;

import static java.util.Objects.requireNonNull;

import dev.suvanto.persistence.chronicle.ExcerptQueue;
import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.MemoryStorage;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * The disk under a real directory, which outlives each engine. It knows what has not been forced,
 * and can take that back from the files. Deletions and truncations are durable at once. Its lock
 * guards the files of {@link FaultyStorage} too.
 */
final class FaultyDisk {
  /** How far past a full disk the writes may go that clearing it depends on. */
  static final long RESERVE_BYTES = MemoryStorage.RESERVE_BYTES;

  private static final long PLENTY_BYTES = Long.MAX_VALUE / 2;

  private final Path directory;
  private final RandomGenerator random;
  private final Map<Path, Unforced> files = new LinkedHashMap<>();

  /** Segments whose existence has not been forced. */
  private final List<Path> unnamed = new ArrayList<>();

  private long freeBytes = PLENTY_BYTES;
  private int forcesToFail;

  FaultyDisk(Path directory, long seed) {
    this.directory = directory;
    random = new SplittableRandom(seed);
  }

  static Path newDirectory() {
    try {
      return Files.createTempDirectory("suvanto-test-").toAbsolutePath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void deleteTree(Path root) {
    try (var tree = Files.walk(root)) {
      for (var path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path dataOf(Path segment) {
    return segment.resolve(ExcerptQueue.DATA_FILE);
  }

  synchronized void fill() {
    freeBytes = Math.min(freeBytes, 0);
  }

  synchronized void free() {
    freeBytes = PLENTY_BYTES;
  }

  synchronized void failForces(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("The forces to fail cannot be " + count + ".");
    }
    forcesToFail = count;
  }

  /** No engine may have the directory open. */
  synchronized void powerCut() {
    for (var segment : List.copyOf(unnamed)) {
      if (random.nextBoolean()) {
        deleteTree(segment);
        deleted(segment);
      }
    }
    unnamed.clear();
    try {
      for (var file : files.entrySet()) {
        file.getValue().powerCut(file.getKey(), random);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Flips a bit at the end of a folder's oldest batch, and says whether it has one. */
  synchronized boolean damage(String folder) {
    try {
      for (var segment : files.entrySet()) {
        var path = segment.getKey();
        if (path.startsWith(directory.resolve(folder))
            && path.endsWith(ExcerptQueue.DATA_FILE)
            && flipFirstBatch(path, segment.getValue())) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean flipFirstBatch(Path path, Unforced unforced) throws IOException {
    try (var file = new RandomAccessFile(path.toFile(), "rw")) {
      if (file.length() < SegmentFile.FIRST_EXCERPT_POSITION + Integer.BYTES) {
        return false;
      }
      file.seek(SegmentFile.FIRST_EXCERPT_POSITION);
      int length = Integer.reverseBytes(file.readInt());
      long position = file.getFilePointer() + length - 1;
      if (length <= 0 || position >= file.length()) {
        return false;
      }
      file.seek(position);
      int old = file.read();
      // The lowest bit that is clear, so that a second call does not undo the first.
      int mask = ~old & (old + 1) & 0xff;
      mask = mask == 0 ? 1 : mask;
      file.seek(position);
      file.write(old ^ mask);
      unforced.flip(position, mask);
      return true;
    }
  }

  synchronized Unforced track(Path file, long sizeBytes) {
    return files.computeIfAbsent(file, first -> new Unforced(sizeBytes));
  }

  synchronized void created(Path segment) {
    unnamed.add(segment);
  }

  /** A file, a segment or a folder has gone. */
  synchronized void deleted(Path path) {
    unnamed.removeIf(segment -> segment.startsWith(path));
    for (var file : files.keySet().stream().filter(each -> each.startsWith(path)).toList()) {
      freeBytes += requireNonNull(files.remove(file)).sizeBytes;
    }
  }

  synchronized boolean hasRoom(long bytes, long reserveBytes) {
    return bytes <= 0 || bytes <= freeBytes + reserveBytes;
  }

  synchronized void requireRoom(Path file, long bytes, long reserveBytes) throws DiskFullException {
    if (!hasRoom(bytes, reserveBytes)) {
      throw DiskFullException.at(file.toString());
    }
  }

  /** Takes space, or with a negative number gives it back. */
  synchronized void use(long bytes) {
    freeBytes -= bytes;
  }

  synchronized void force(Path path) throws IOException {
    if (forcesToFail > 0) {
      forcesToFail--;
      throw new IOException("The test's disk failed to force " + path);
    }
  }

  synchronized void forceNames(Path folder) throws IOException {
    force(folder);
    unnamed.removeIf(segment -> segment.startsWith(folder));
  }
}
