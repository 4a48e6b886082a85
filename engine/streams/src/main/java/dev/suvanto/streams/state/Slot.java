package dev.suvanto.streams.state;

import org.jspecify.annotations.Nullable;

/**
 * The place of one value in a store. Reading and then setting it costs one look-up of the key. A
 * slot is good until the operator that got it returns; do not keep it.
 *
 * <p>The store holds the value itself, not a copy, and encodes it once per commit. So after
 * changing a value in place, {@link #set} it, and never change a value otherwise.
 */
public interface Slot<K, V> {
  /** The timestamp of an empty slot, which is less than any other. */
  long NO_TIMESTAMP = Long.MIN_VALUE;

  K key();

  /** Null if the slot is empty. */
  @Nullable V value();

  /** The timestamp that the value was set with, or {@link #NO_TIMESTAMP}. */
  long timestampMs();

  /** Sets the value. Null deletes it. */
  void set(@Nullable V value, long timestampMs);

  /**
   * Adds to a {@code Long} value without making an object, and keeps the greater timestamp. An
   * empty slot counts as zero.
   *
   * @return the sum
   * @throws ClassCastException if the store's values are not {@code Long}
   */
  long add(long amount, long timestampMs);

  /** Deletes the value. */
  default void delete() {
    set(null, timestampMs());
  }
}
