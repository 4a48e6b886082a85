package dev.suvanto.streams.processor;

import dev.suvanto.codec.Codec;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.WindowStore;

/**
 * A processor's timers, each of a key and a time. They are state: they survive restarts and
 * failover, and each fires exactly once, in the order of their times.
 */
public interface Timers<K> {
  /** Sets a timer, unless the key has one at that time. One that is due fires straight after. */
  void set(K key, long timeMs);

  /** Removes the key's timer at that time, if there is one. */
  void cancel(K key, long timeMs);

  /** Describes the store of a set of timers. */
  static <K> StoreSpec<WindowStore<K, Long>> spec(String name, Codec<K> keys) {
    return StoreSpec.windows(name, keys, Codec.int64()).meaning("timers");
  }
}
