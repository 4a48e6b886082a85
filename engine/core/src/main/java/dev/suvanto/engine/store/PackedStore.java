package dev.suvanto.engine.store;

import org.jspecify.annotations.Nullable;

/**
 * A map from bytes to bytes that costs about 25 bytes an entry beyond them, and no objects. It has
 * one writer at a time. Once it is {@linkplain #share shared}, any thread may call {@link #get}
 * beside that writer; readers take no lock and write nothing.
 *
 * <p>Entries are appended to large arrays, the chunks, and a hash index points at them. What a
 * reader can see is never written again: a new value is a new entry, and the switch is one store to
 * the index. When waste passes a bound, the live entries of the worst chunk are appended afresh and
 * the chunk is dropped. A reader that is still in it keeps it from the garbage collector.
 *
 * <p>The number of a dropped chunk is used again, so a reader must pair each slot with the right
 * list of chunks. The writer retires the {@link PackedView} whenever that list changes, before it
 * touches another slot. A reader that has read a slot and then finds its view retired starts over.
 */
public final class PackedStore {
  /** How many hashes it pays to {@link #prefetch} at once. */
  public static final int PREFETCH_KEYS = 64;

  private static final int MIN_SLOTS = 8;
  private static final int MAX_SLOTS = 1 << KeyHash.BITS;
  private static final long MAX_SLOTS_PER_KEY = 16;
  private static final int MAX_KEYS = 200_000_000;

  private final KeyHash keyHash;
  private final Arena arena;
  private final Counts counts = new Counts();
  private volatile PackedView view;

  /** What every write changes, kept off the cache line that every read needs. */
  private static final class Counts {
    int keys;
    int takenSlots;
    long expectedKeys;
    boolean shared;

    @SuppressWarnings("UnusedVariable") // Written so that the compiler keeps the loads.
    long prefetched;
  }

  /** The seed should be unknown to whoever chooses the keys. */
  public PackedStore(long seed) {
    keyHash = new KeyHash(seed);
    view = new PackedView(keyHash, new long[MIN_SLOTS], new byte[0][]);
    arena = new Arena(chunks -> publish(view.slots, chunks));
  }

  /**
   * Makes the store safe for other threads to read. Until then a value may be overwritten where it
   * lies, which is faster, and so an entry is good only until the next write.
   */
  public void share() {
    if (!counts.shared) {
      counts.shared = true;
      counts.expectedKeys = 0;
      shrinkIfSparse();
    }
  }

  /**
   * Says that about so many more keys may come before the store is shared. The index then grows in
   * fewer, longer steps. A wrong guess costs only some memory until then.
   */
  public void expect(long keys) {
    if (!counts.shared) {
      counts.expectedKeys += Math.min(keys, MAX_KEYS);
    }
  }

  public @Nullable PackedEntry get(byte[] data, int start, int length) {
    int hash = hash(data, start, length);
    while (true) {
      var seen = view;
      var entry = seen.find(hash, data, start, length);
      if (entry != null || !seen.retired) {
        return entry;
      }
    }
  }

  /** The number of keys. For the writer. */
  public int size() {
    return counts.keys;
  }

  /** The bytes of all the arrays that the store holds. For the writer. */
  public long heldBytes() {
    return arena.heldBytes() + (long) view.slots.length * Long.BYTES;
  }

  /** The present content, at the cost of copying the index. For the writer; shares the store. */
  public PackedView snapshot() {
    share();
    return new PackedView(keyHash, view.slots.clone(), view.chunks);
  }

  public int hash(byte[] data, int start, int length) {
    return keyHash.of(data, start, length);
  }

  /** Starts loading the slots of keys that are about to be written, so that the waits overlap. */
  public void prefetch(int[] hashes, int count) {
    long[] slots = view.slots;
    long sum = 0;
    for (int i = 0; i < count; i++) {
      int index = Slots.first(slots, hashes[i]);
      // A search often runs on into the next cache line.
      sum += slots[index] + slots[Math.min(index + 3, slots.length - 1)];
    }
    counts.prefetched = sum;
  }

  /**
   * Sets the value of a key, both given as ranges of one array, and says whether the key is new.
   *
   * @param hash the key's {@link #hash}
   * @param stamp any number, which is kept with the entry
   * @throws IllegalStateException past 200 million keys or about 50 GB
   */
  public boolean put(
      int hash,
      byte[] data,
      int keyStart,
      int keyLength,
      int valueStart,
      int valueLength,
      long stamp) {
    int index = indexOf(hash, data, keyStart, keyLength);
    long old = view.slots[index];
    boolean isNew = Slots.hashOf(old) == 0;
    if (isNew && counts.keys == MAX_KEYS) {
      throw new IllegalStateException("A store cannot hold more than " + MAX_KEYS + " keys");
    }
    int sizeBytes = PackedEntry.sizeOf(keyLength, valueLength);
    int oldBytes = isNew ? 0 : view.entryAt(old).sizeBytes();
    boolean inPlace = oldBytes == sizeBytes && !counts.shared;
    long slot = inPlace ? old : Slots.of(hash, arena.allocate(sizeBytes));
    byte[] chunk = arena.chunk(Arena.chunkOf(slot));
    PackedEntry.write(
        chunk, Arena.offsetOf(slot), data, keyStart, keyLength, valueStart, valueLength, stamp);
    Slots.set(view.slots, index, slot);
    if (isNew) {
      counts.keys++;
      if (old == Slots.EMPTY && ++counts.takenSlots > view.slots.length / 4 * 3) {
        long hoped = Math.min(counts.expectedKeys * 2, counts.keys * MAX_SLOTS_PER_KEY);
        resize(Math.max(counts.keys * 8L / 3, hoped));
      }
    } else if (!inPlace) {
      release(old, oldBytes);
    }
    return isNew;
  }

  /** Removes a key, and says whether it was there. */
  public boolean remove(int hash, byte[] data, int start, int length) {
    int index = indexOf(hash, data, start, length);
    long old = view.slots[index];
    if (Slots.hashOf(old) == 0) {
      return false;
    }
    Slots.set(view.slots, index, Slots.REMOVED);
    counts.keys--;
    release(old, view.entryAt(old).sizeBytes());
    if (counts.expectedKeys == 0) {
      shrinkIfSparse();
    }
    return true;
  }

  private void shrinkIfSparse() {
    if (counts.keys < (view.slots.length - MIN_SLOTS) / 3) {
      resize(counts.keys * 2L);
    }
  }

  /** The slot that holds the key or, if none does, the one that should. */
  private int indexOf(int hash, byte[] data, int start, int length) {
    var current = view;
    long[] slots = current.slots;
    int reusable = -1;
    for (int index = Slots.first(slots, hash); ; index = Slots.next(slots, index)) {
      long slot = slots[index];
      if (slot == Slots.EMPTY) {
        return reusable < 0 ? index : reusable;
      }
      if (Slots.hashOf(slot) == hash && current.entryAt(slot).hasKey(data, start, length)) {
        return index;
      }
      if (slot == Slots.REMOVED && reusable < 0) {
        reusable = index;
      }
    }
  }

  private void resize(long length) {
    publish(Slots.resize(view.slots, (int) Math.min(length + MIN_SLOTS, MAX_SLOTS)), view.chunks);
    counts.takenSlots = counts.keys;
  }

  private void publish(long[] slots, byte[][] chunks) {
    var old = view;
    view = new PackedView(keyHash, slots, chunks);
    old.retired = true;
  }

  private void release(long slot, int sizeBytes) {
    arena.release(slot, sizeBytes);
    for (int chunk = arena.nextToEmpty(); chunk != Arena.NO_CHUNK; chunk = arena.nextToEmpty()) {
      empty(chunk);
      arena.free(chunk);
    }
  }

  private void empty(int chunk) {
    byte[] bytes = arena.chunk(chunk);
    var hashes = new int[PREFETCH_KEYS];
    var starts = new int[PREFETCH_KEYS + 1];
    int end = arena.filledBytes(chunk);
    for (int at = 0; at < end && arena.isInUse(chunk); ) {
      int count = 0;
      starts[0] = at;
      while (count < PREFETCH_KEYS && at < end) {
        var entry = new PackedEntry(bytes, at);
        hashes[count] = hash(bytes, entry.keyStart(), entry.keyLength());
        at += entry.sizeBytes();
        starts[++count] = at;
      }
      prefetch(hashes, count);
      for (int i = 0; i < count; i++) {
        long slot = Slots.of(hashes[i], Arena.address(chunk, starts[i]));
        moveIfLive(slot, bytes, starts[i + 1] - starts[i]);
      }
    }
  }

  private void moveIfLive(long slot, byte[] bytes, int sizeBytes) {
    long[] slots = view.slots;
    int hash = Slots.hashOf(slot);
    int index = Slots.first(slots, hash);
    for (; slots[index] != slot; index = Slots.next(slots, index)) {
      if (slots[index] == Slots.EMPTY) {
        return;
      }
    }
    long address = arena.allocate(sizeBytes);
    byte[] target = arena.chunk(Arena.chunkOf(address));
    System.arraycopy(bytes, Arena.offsetOf(slot), target, Arena.offsetOf(address), sizeBytes);
    Slots.set(slots, index, Slots.of(hash, address));
    arena.release(slot, sizeBytes);
  }
}
