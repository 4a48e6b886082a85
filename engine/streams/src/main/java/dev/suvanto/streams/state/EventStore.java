package dev.suvanto.streams.state;

/** Any number of values for each key and time, such as the records that wait in a join. */
public interface EventStore<K, V> extends TimedStore<K, V> {
  /** Adds a value after those that the key has at this time, which also is its timestamp. */
  WindowSlot<K, V> append(K key, V value, long timeMs);
}
