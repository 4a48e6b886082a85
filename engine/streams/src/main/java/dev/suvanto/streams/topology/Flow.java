package dev.suvanto.streams.topology;

import org.jspecify.annotations.Nullable;

/** Takes records one at a time, on the task's thread. Fused steps are plain calls of this. */
@FunctionalInterface
public interface Flow<K, V> {
  void accept(@Nullable K key, @Nullable V value, long timestampMs);
}
