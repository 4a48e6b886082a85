package dev.suvanto.persistence.compaction;

import com.carrotsearch.hppc.BitMixer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Maps each key to the number of its latest record, within a budget of memory. Keys are compared
 * whole, so equal hashes never confuse two of them.
 *
 * <p>A slot is two longs. The first is the key itself if that has at most eight bytes, else the top
 * of its hash and its place in the arena. The second is the record's number above a tag, which is
 * one more than a short key's length; zero marks a free slot.
 */
final class KeyTable {
  /** What {@link #put} returns for a key that it had not met. */
  static final long ADDED = -1;

  /** What {@link #put} returns for a new key that it has no room for. */
  static final long REFUSED = -2;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LENGTHS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int TAG_BITS = 4;
  private static final int TAG_MASK = (1 << TAG_BITS) - 1;
  private static final int LONG_KEY_TAG = Long.BYTES + 2;
  private static final long HASH_MASK = -1L << Integer.SIZE;
  private static final int FIRST_SLOTS = 4;

  private final int budgetBytes;
  private final long seed;
  private long[] slots = new long[2 * FIRST_SLOTS];
  private byte[] arena = new byte[0];
  private int arenaUsed;
  private int keys;
  private boolean full;

  /** Keeps the compiler from dropping the reads of {@link #prefetch}. */
  private long prefetched;

  KeyTable(int budgetBytes, long seed) {
    this.budgetBytes = budgetBytes;
    this.seed = seed;
  }

  long hash(byte[] data, int start, int length) {
    long hash = seed;
    int at = start;
    int end = start + length;
    for (; end - at > Long.BYTES; at += Long.BYTES) {
      hash = BitMixer.mix64(hash ^ (long) WORDS.get(data, at)) + length;
    }
    return BitMixer.mix64(hash ^ word(data, at, end - at));
  }

  /** Loads the slots of these hashes into the processor's cache, all at once. */
  void prefetch(long[] hashes, int count) {
    long sum = prefetched;
    for (int i = 0; i < count; i++) {
      sum += slots[home(hashes[i]) + 1];
    }
    prefetched = sum;
  }

  /**
   * Returns the number that this one replaces, else {@link #ADDED} or {@link #REFUSED}. The first
   * key is added whatever its size. After one refusal every new key is refused, so the table meets
   * either all of a key's records or none.
   */
  long put(long hash, byte[] data, int start, int length, long number) {
    boolean inline = length <= Long.BYTES;
    int tag = inline ? length + 1 : LONG_KEY_TAG;
    long word = inline ? word(data, start, length) : hash & HASH_MASK;
    long entry = (number << TAG_BITS) | tag;
    int slot = home(hash);
    for (long held; (held = slots[slot + 1]) != 0; slot = next(slot)) {
      if ((held & TAG_MASK) == tag
          && (inline ? slots[slot] == word : holds(slots[slot], word, data, start, length))) {
        slots[slot + 1] = entry;
        return held >>> TAG_BITS;
      }
    }
    full = full || keys >= capacity() * 3 / 4 || !(inline || reserve(Integer.BYTES + length));
    if (full) {
      return REFUSED;
    }
    slots[slot] = inline ? word : word | store(data, start, length);
    slots[slot + 1] = entry;
    if (++keys > capacity() / 2 && sizeBytes() + slotBytes() <= budgetBytes) {
      grow();
    }
    return ADDED;
  }

  long sizeBytes() {
    return slotBytes() + arena.length;
  }

  private boolean holds(long held, long hashTop, byte[] data, int start, int length) {
    if ((held & HASH_MASK) != hashTop) {
      return false;
    }
    int from = (int) held + Integer.BYTES;
    int to = from + (int) LENGTHS.get(arena, (int) held);
    return Arrays.equals(arena, from, to, data, start, start + length);
  }

  private boolean reserve(int bytes) {
    long needed = (long) arenaUsed + bytes;
    if (needed > arena.length) {
      long room = budgetBytes - slotBytes();
      if (needed > room && keys > 0) {
        return false;
      }
      arena = Arrays.copyOf(arena, (int) Math.max(needed, Math.min(2L * arena.length, room)));
    }
    return true;
  }

  private int store(byte[] data, int start, int length) {
    int place = arenaUsed;
    LENGTHS.set(arena, place, length);
    System.arraycopy(data, start, arena, place + Integer.BYTES, length);
    arenaUsed += Integer.BYTES + length;
    return place;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (int from = 0; from < old.length; from += 2) {
      long entry = old[from + 1];
      if (entry != 0) {
        long word = old[from];
        int slot = home((entry & TAG_MASK) == LONG_KEY_TAG ? word : BitMixer.mix64(seed ^ word));
        while (slots[slot + 1] != 0) {
          slot = next(slot);
        }
        slots[slot] = word;
        slots[slot + 1] = entry;
      }
    }
  }

  private int home(long hash) {
    return (int) (((hash >>> Integer.SIZE) * slots.length) >>> Integer.SIZE) & ~1;
  }

  private int next(int slot) {
    return (slot + 2) & (slots.length - 1);
  }

  private int capacity() {
    return slots.length / 2;
  }

  private long slotBytes() {
    return (long) slots.length * Long.BYTES;
  }

  private static long word(byte[] data, int start, int length) {
    if (length == Long.BYTES) {
      return (long) WORDS.get(data, start);
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (data[start + i] & 0xffL) << (Byte.SIZE * i);
    }
    return word;
  }
}
