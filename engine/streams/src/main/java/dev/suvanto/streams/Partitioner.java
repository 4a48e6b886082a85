package dev.suvanto.streams;

import org.jspecify.annotations.Nullable;

/** Chooses a record's partition. */
@FunctionalInterface
public interface Partitioner<K, V> {
  /** A number from zero to one less than {@code partitions}. */
  int partition(@Nullable K key, @Nullable V value, int partitions);
}
