package dev.suvanto.streams.state;

import java.util.List;

/** A store of windows whose ends are the times of their last events, and so belong to them. */
public interface SessionStore<K, V> extends WindowStore<K, V> {
  /**
   * The key's sessions that end at or after one time and start at or before another, ordered by
   * end. The list is the caller's own.
   */
  List<WindowSlot<K, V>> findSessions(K key, long earliestEndMs, long latestStartMs);
}
