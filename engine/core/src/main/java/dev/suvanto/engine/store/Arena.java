package dev.suvanto.engine.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Hands out room at the end of a chunk, and counts how much of each chunk is still in use. Chunks
 * grow with the store, so that a small one stays small and a large one is a few hundred objects. An
 * address is a chunk's number and an offset in it. For one thread.
 */
final class Arena {
  static final int ADDRESS_BITS = Long.SIZE - KeyHash.BITS;
  static final int NO_CHUNK = -1;

  private static final int OFFSET_BITS = 24;
  private static final int MAX_CHUNKS = 1 << (ADDRESS_BITS - OFFSET_BITS);
  private static final int MIN_CHUNK_BYTES = 512;

  /** Left for the array's header, so that chunks fill the collector's regions exactly. */
  private static final int HEADER_BYTES = 64;

  /** Up to this size a store may be half waste, which makes overwriting cheap. */
  private static final long SMALL_BYTES = 4 << 20;

  private static final byte[] FREED = {};

  private static final class Usage {
    int filledBytes;
    int liveBytes;
  }

  private final Consumer<byte[][]> onNewChunks;
  private final List<Usage> usages = new ArrayList<>();
  private byte[][] chunks = {};
  private int open = NO_CHUNK;
  private long heldBytes;
  private long liveBytes;

  /** The listener gets each new list of chunks, which never changes, before any address in it. */
  Arena(Consumer<byte[][]> onNewChunks) {
    this.onNewChunks = onNewChunks;
  }

  static long address(int chunk, int offset) {
    return ((long) chunk << OFFSET_BITS) | offset;
  }

  static int chunkOf(long address) {
    return (int) (address >>> OFFSET_BITS) & (MAX_CHUNKS - 1);
  }

  static int offsetOf(long address) {
    return (int) address & ((1 << OFFSET_BITS) - 1);
  }

  byte[] chunk(int chunk) {
    return chunks[chunk];
  }

  int filledBytes(int chunk) {
    return usages.get(chunk).filledBytes;
  }

  boolean isInUse(int chunk) {
    return usages.get(chunk).liveBytes > 0;
  }

  long heldBytes() {
    return heldBytes;
  }

  long allocate(int sizeBytes) {
    if (open == NO_CHUNK || chunks[open].length - filledBytes(open) < sizeBytes) {
      openChunk(Math.max(sizeBytes, chunkBytes()));
    }
    var usage = usages.get(open);
    long address = address(open, usage.filledBytes);
    usage.filledBytes += sizeBytes;
    usage.liveBytes += sizeBytes;
    liveBytes += sizeBytes;
    return address;
  }

  void release(long address, int sizeBytes) {
    usages.get(chunkOf(address)).liveBytes -= sizeBytes;
    liveBytes -= sizeBytes;
  }

  /**
   * The chunk that is most worth emptying, which then takes no more entries, or {@link #NO_CHUNK}
   * while waste is within bounds: a seventh of the live bytes, for a large store.
   */
  int nextToEmpty() {
    long allowed = Math.max(liveBytes / 7, Math.min(liveBytes, SMALL_BYTES)) + 4 * MIN_CHUNK_BYTES;
    return heldBytes - liveBytes <= allowed ? NO_CHUNK : mostWasteful();
  }

  void free(int chunk) {
    usages.set(chunk, new Usage());
    replace(chunk, FREED);
  }

  private int mostWasteful() {
    int worst = NO_CHUNK;
    // A chunk that was just filled is never this wasteful, so emptying comes to an end.
    double worstShare = 1.0 / 16;
    for (int chunk = 0; chunk < chunks.length; chunk++) {
      int length = chunks[chunk].length;
      var usage = usages.get(chunk);
      boolean willFill = chunk == open && length <= 2 * (chunkBytes() + HEADER_BYTES);
      double waste = (willFill ? usage.filledBytes : length) - usage.liveBytes;
      if (waste > worstShare * length) {
        worst = chunk;
        worstShare = waste / length;
      }
    }
    if (worst == open) {
      open = NO_CHUNK;
    }
    return worst;
  }

  private int chunkBytes() {
    long wanted = Math.min(Math.max(liveBytes / 32, MIN_CHUNK_BYTES), 1 << OFFSET_BITS);
    return Integer.highestOneBit((int) wanted) - HEADER_BYTES;
  }

  private void openChunk(int sizeBytes) {
    if (open != NO_CHUNK && chunks[open].length - filledBytes(open) > chunks[open].length / 32) {
      replace(open, Arrays.copyOf(chunks[open], filledBytes(open)));
    }
    int unused = 0;
    while (unused < chunks.length && chunks[unused].length > 0) {
      unused++;
    }
    if (unused == MAX_CHUNKS) {
      throw new IllegalStateException("A store cannot grow past " + heldBytes + " bytes");
    }
    if (unused == chunks.length) {
      usages.add(new Usage());
    }
    replace(unused, new byte[sizeBytes]);
    open = unused;
  }

  private void replace(int chunk, byte[] bytes) {
    heldBytes += bytes.length - (chunk < chunks.length ? chunks[chunk].length : 0);
    chunks = Arrays.copyOf(chunks, usages.size());
    chunks[chunk] = bytes;
    onNewChunks.accept(chunks);
  }
}
