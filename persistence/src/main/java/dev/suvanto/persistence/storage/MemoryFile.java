package dev.suvanto.persistence.storage;

import java.io.EOFException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.random.RandomGenerator;

/** A simulated file: what the operating system shows, and what has reached the disk. */
final class MemoryFile {
  private static final int SECTOR_BYTES = 512;

  private final BitSet dirtySectors = new BitSet();
  private byte[] cached = new byte[0];
  private byte[] stored = new byte[0];
  private int cachedBytes;
  private int storedBytes;

  int sizeBytes() {
    return cachedBytes;
  }

  byte[] read(long position, int length) throws EOFException {
    if (position + length > cachedBytes) {
      throw new EOFException("The file ends at byte " + cachedBytes);
    }
    return Arrays.copyOfRange(cached, (int) position, (int) position + length);
  }

  void write(long position, byte[] data, int start, int length) {
    int end = Math.toIntExact(position + length);
    cached = withRoom(cached, end);
    cachedBytes = Math.max(cachedBytes, end);
    System.arraycopy(data, start, cached, (int) position, length);
    soil((int) position, end);
  }

  void truncate(long sizeBytes) {
    if (sizeBytes < cachedBytes) {
      Arrays.fill(cached, (int) sizeBytes, cachedBytes, (byte) 0);
      soil((int) sizeBytes, cachedBytes);
      cachedBytes = (int) sizeBytes;
    }
  }

  void force() {
    dirtySectors.stream().forEach(sector -> store(sector, SECTOR_BYTES));
    forceInVain();
  }

  /** As on Linux, the bytes stay readable and count as clean, so no later force stores them. */
  void forceInVain() {
    dirtySectors.clear();
    storedBytes = cachedBytes;
  }

  void loseUnforced() {
    dirtySectors.clear();
  }

  /** Stores none, all, a torn prefix or a scattering of what is dirty, and forgets the rest. */
  void powerCut(RandomGenerator random) {
    int[] dirty = dirtySectors.stream().toArray();
    if (dirty.length > 0) {
      int manner = random.nextInt(4);
      int tornAt = random.nextInt(dirty.length);
      for (int i = 0; i < dirty.length; i++) {
        if (manner == 1 || (manner == 2 && i < tornAt) || (manner == 3 && random.nextBoolean())) {
          store(dirty[i], SECTOR_BYTES);
        } else if (manner == 2 && i == tornAt) {
          store(dirty[i], random.nextInt(SECTOR_BYTES));
        }
      }
      if (manner == 1 || (manner > 1 && random.nextBoolean())) {
        storedBytes = cachedBytes;
      } else if (manner > 1) {
        storedBytes =
            random.nextInt(
                Math.min(storedBytes, cachedBytes), Math.max(storedBytes, cachedBytes) + 1);
      }
      dirtySectors.clear();
    }
    stored = Arrays.copyOf(stored, storedBytes);
    cached = stored.clone();
    cachedBytes = storedBytes;
  }

  void flipBit(int position, int bit) {
    if (position >= cachedBytes) {
      throw new IllegalArgumentException("The file has no byte " + position);
    }
    stored = withRoom(stored, position + 1);
    stored[position] ^= (byte) (1 << bit);
    cached[position] ^= (byte) (1 << bit);
  }

  private void soil(int from, int to) {
    dirtySectors.set(from / SECTOR_BYTES, (to + SECTOR_BYTES - 1) / SECTOR_BYTES);
  }

  private void store(int sector, int maxBytes) {
    int from = sector * SECTOR_BYTES;
    int to = Math.min(from + maxBytes, cached.length);
    stored = withRoom(stored, to);
    System.arraycopy(cached, from, stored, from, to - from);
  }

  private static byte[] withRoom(byte[] array, int sizeBytes) {
    return sizeBytes <= array.length
        ? array
        : Arrays.copyOf(array, Math.max(sizeBytes, array.length + array.length / 2));
  }
}
