package dev.suvanto.streams.state;

import java.util.List;
import java.util.function.Consumer;

/** A store with many values for each key, which it finds by key and time, or by time alone. */
public interface TimedStore<K, V> extends Store<WindowSlot<K, V>, V> {
  /**
   * The key's values whose ends lie between two times, both included. They are ordered by end, and
   * then by start or, for events, by arrival. The list is the caller's own.
   */
  List<WindowSlot<K, V>> fetch(K key, long fromEndMs, long toEndMs);

  /**
   * Visits every key's values whose ends lie between two times, both included, in the order of
   * their ends. One key's events of one time come in the order of their arrival. The visitor may
   * change the store; what it adds may or may not be visited. It is cheap when there is nothing to
   * visit, and needs no memory for what there is.
   */
  void forEachEnding(long fromEndMs, long toEndMs, Consumer<? super WindowSlot<K, V>> visitor);

  /** The least end of any value at or after a time, or {@code Long.MAX_VALUE} if there is none. */
  long nextEnd(long fromEndMs);
}
