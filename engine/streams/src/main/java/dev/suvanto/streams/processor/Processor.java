package dev.suvanto.streams.processor;

/**
 * A step of your own. Each task makes one, and makes it anew when it starts or rolls back to its
 * last commit, so all that must last belongs in a store. One thread calls it at a time, timers
 * included. What it throws is handled by the job's error policy.
 */
@FunctionalInterface
public interface Processor<K, V> {
  /** Takes a record. The key is null if it has none, and the value for a tombstone. */
  void process(K key, V value, long timestampMs);

  /** The task stops or rolls back. Nothing can be emitted or stored any more. */
  default void close() {}
}
