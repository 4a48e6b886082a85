package dev.suvanto.engine.store;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The index of a store: an array searched by linear probing, in which each slot is a key's hash
 * above its entry's address. Slots lie in the order of their hashes, so resizing reads no key and
 * runs through memory in order.
 */
final class Slots {
  static final long EMPTY = 0;

  /** Left by a removal, since moving the slots after it could hide one from a reader. */
  static final long REMOVED = 1;

  private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(long[].class);

  private Slots() {}

  static long of(int hash, long address) {
    return ((long) hash << Arena.ADDRESS_BITS) | address;
  }

  /** Zero, which is no key's hash, for a slot without an entry. */
  static int hashOf(long slot) {
    return (int) (slot >>> Arena.ADDRESS_BITS);
  }

  static int first(long[] slots, int hash) {
    return (int) (((long) hash * slots.length) >>> KeyHash.BITS);
  }

  static int next(long[] slots, int index) {
    return index + 1 == slots.length ? 0 : index + 1;
  }

  /** Reads a slot, and with it all that was written before it was set. */
  static long get(long[] slots, int index) {
    return (long) SLOT.getAcquire(slots, index);
  }

  static void set(long[] slots, int index, long slot) {
    SLOT.setRelease(slots, index, slot);
  }

  static long[] resize(long[] slots, int length) {
    var resized = new long[length];
    for (long slot : slots) {
      if (hashOf(slot) != 0) {
        int index = first(resized, hashOf(slot));
        while (resized[index] != EMPTY) {
          index = next(resized, index);
        }
        resized[index] = slot;
      }
    }
    return resized;
  }
}
