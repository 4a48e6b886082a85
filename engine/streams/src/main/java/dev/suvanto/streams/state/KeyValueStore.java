package dev.suvanto.streams.state;

import dev.suvanto.KeyRange;
import org.jspecify.annotations.Nullable;

/** One value, with a timestamp, for each key. */
public interface KeyValueStore<K, V> extends Store<Slot<K, V>, V> {
  /** The key's slot, which may be empty. */
  Slot<K, V> slot(K key);

  /** The key's slot, or null if it is empty. */
  @Nullable Slot<K, V> find(K key);

  /** The key's value, or null. See {@link Slot} before changing it. */
  default @Nullable V get(K key) {
    var slot = find(key);
    return slot == null ? null : slot.value();
  }

  /** Sets the key's value. Null deletes it. */
  default void put(K key, @Nullable V value, long timestampMs) {
    slot(key).set(value, timestampMs);
  }

  /**
   * The slots of a range that hold a value, read as they are needed. Keys are in the order of their
   * codec if it is one of {@link dev.suvanto.codec.Codec}'s own, and else in that of their unsigned
   * bytes. The store may be changed meanwhile; a key that is added may or may not be visited.
   */
  Iterable<Slot<K, V>> range(KeyRange<K> range);

  /**
   * As {@link #range}, for the keys whose bytes start with those of the given one, such as text
   * that starts with other text.
   */
  Iterable<Slot<K, V>> startingWith(K prefix);
}
