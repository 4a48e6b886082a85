package dev.suvanto.streams.state;

import org.jspecify.annotations.Nullable;

/** One value for each key and window. A window is any pair of a start and an end. */
public interface WindowStore<K, V> extends TimedStore<K, V> {
  /** The slot of a key in a window, which may be empty. A key's latest window is the cheapest. */
  WindowSlot<K, V> slot(K key, long startMs, long endMs);

  /** The value of a key in a window, or null. See {@link Slot} before changing it. */
  @Nullable V get(K key, long startMs, long endMs);
}
