package dev.suvanto.engine.store;

import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * An index and the chunks that it points into. One from {@link PackedStore#snapshot} never changes,
 * and any thread may read it. Its entries come in no useful order.
 */
public final class PackedView implements Iterable<PackedEntry> {
  final long[] slots;
  final byte[][] chunks;

  /** Set before a slot can point into chunks other than these. */
  volatile boolean retired;

  private final KeyHash keyHash;

  PackedView(KeyHash keyHash, long[] slots, byte[][] chunks) {
    this.keyHash = keyHash;
    this.slots = slots;
    this.chunks = chunks;
  }

  public @Nullable PackedEntry get(byte[] data, int start, int length) {
    return find(keyHash.of(data, start, length), data, start, length);
  }

  /** The bytes of all the arrays that this view keeps alive. */
  public long heldBytes() {
    return (long) slots.length * Long.BYTES
        + Arrays.stream(chunks).mapToLong(chunk -> chunk.length).sum();
  }

  /** Null if the key is absent, or if this view was retired before the key was found. */
  @Nullable PackedEntry find(int hash, byte[] data, int start, int length) {
    for (int index = Slots.first(slots, hash); ; index = Slots.next(slots, index)) {
      long slot = Slots.get(slots, index);
      if (slot == Slots.EMPTY || retired) {
        return null;
      }
      if (Slots.hashOf(slot) == hash) {
        var entry = entryAt(slot);
        if (entry.hasKey(data, start, length)) {
          return entry;
        }
      }
    }
  }

  PackedEntry entryAt(long slot) {
    return new PackedEntry(chunks[Arena.chunkOf(slot)], Arena.offsetOf(slot));
  }

  @Override
  public Iterator<PackedEntry> iterator() {
    return new Iterator<>() {
      private int index;

      @Override
      public boolean hasNext() {
        while (index < slots.length && Slots.hashOf(slots[index]) == 0) {
          index++;
        }
        return index < slots.length;
      }

      @Override
      public PackedEntry next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return entryAt(slots[index++]);
      }
    };
  }
}
