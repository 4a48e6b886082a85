package dev.suvanto.testkit;

import dev.suvanto.persistence.storage.PlainFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.random.RandomGenerator;

/**
 * What the disk holds of one real file, where that differs from what the file shows. Its {@link
 * FaultyDisk} guards it.
 */
final class Unforced {
  private static final int SECTOR_BYTES = 512;
  private static final byte[] ZEROS = new byte[SECTOR_BYTES];

  private enum Fate {
    ALL_LOST,
    ALL_KEPT,
    TORN,
    SCATTERED
  }

  private final TreeMap<Long, byte[]> storedSectors = new TreeMap<>();

  /** The sectors that the next force stores. The others missed theirs. */
  private final TreeSet<Long> dirty = new TreeSet<>();

  /** How far the engine has written, which for a segment is less than the file's length. */
  long sizeBytes;

  private long storedBytes;

  Unforced(long sizeBytes) {
    this.sizeBytes = sizeBytes;
    storedBytes = sizeBytes;
  }

  /** Keeps the sectors that a write is about to change. */
  void beforeWrite(PlainFile file, long position, long length) throws IOException {
    for (long sector = position / SECTOR_BYTES;
        sector * SECTOR_BYTES < position + length;
        sector++) {
      long start = sector * SECTOR_BYTES;
      if (!storedSectors.containsKey(sector)) {
        int present = (int) Math.min(SECTOR_BYTES, sizeBytes - start);
        storedSectors.put(
            sector, present <= 0 ? ZEROS : Arrays.copyOf(file.read(start, present), SECTOR_BYTES));
      }
      dirty.add(sector);
    }
  }

  void truncated(long toBytes) {
    sizeBytes = Math.min(sizeBytes, toBytes);
    storedBytes = Math.min(storedBytes, toBytes);
    long firstGone = (toBytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
    storedSectors.tailMap(firstGone).clear();
    dirty.tailSet(firstGone).clear();
  }

  /** As on Linux, what a failed force covered counts as clean, so no later force stores it. */
  void forced(boolean well) {
    if (well) {
      dirty.forEach(storedSectors::remove);
    }
    dirty.clear();
    storedBytes = sizeBytes;
  }

  /** Puts back none, all, a torn suffix or a scattering of the stored sectors. */
  void powerCut(Path path, RandomGenerator random) throws IOException {
    if (storedSectors.isEmpty()) {
      return;
    }
    var fate = Fate.values()[random.nextInt(Fate.values().length)];
    long tornAt =
        random.nextLong(
            storedSectors.firstKey() * SECTOR_BYTES, (storedSectors.lastKey() + 1) * SECTOR_BYTES);
    try (var file = new RandomAccessFile(path.toFile(), "rw")) {
      long length = file.length();
      for (var sector : storedSectors.entrySet()) {
        long start = sector.getKey() * SECTOR_BYTES;
        long end = Math.min(start + SECTOR_BYTES, length);
        long lostFrom =
            switch (dirty.contains(sector.getKey()) ? fate : Fate.ALL_LOST) {
              case ALL_LOST -> start;
              case ALL_KEPT -> end;
              case TORN -> Math.max(start, tornAt);
              case SCATTERED -> random.nextBoolean() ? start : end;
            };
        if (lostFrom < end) {
          file.seek(lostFrom);
          file.write(sector.getValue(), (int) (lostFrom - start), (int) (end - lostFrom));
        }
      }
      if (storedBytes < sizeBytes && fate != Fate.ALL_KEPT && random.nextBoolean()) {
        sizeBytes = fate == Fate.ALL_LOST ? storedBytes : random.nextLong(storedBytes, sizeBytes);
        file.setLength(sizeBytes);
      }
    }
    storedSectors.clear();
    forced(true);
  }

  void flip(long position, int mask) {
    storedSectors.computeIfPresent(
        position / SECTOR_BYTES,
        (sector, stored) -> {
          var flipped = stored.clone();
          flipped[(int) (position % SECTOR_BYTES)] ^= (byte) mask;
          return flipped;
        });
  }
}
