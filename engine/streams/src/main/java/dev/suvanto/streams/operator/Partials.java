package dev.suvanto.streams.operator;

import dev.suvanto.streams.topology.Flow;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The aggregates that a combiner has gathered, by key. */
final class Partials<K, A> {
  /** A combiner passes on what it has once it has this many, which bounds its memory. */
  static final int LIMIT = 1 << 17;

  private final Map<K, Partial<K, A>> byKey = new LinkedHashMap<>();

  /** Adds a value, and says whether its key is new. */
  <V> boolean add(K key, @Nullable V value, long timestampMs, Fold<V, A> fold) {
    Partial<K, A> partial = byKey.get(key);
    if (partial != null) {
      fold.add(partial, value, timestampMs);
      return false;
    }
    partial = new Partial<>(key);
    fold.add(partial, value, timestampMs);
    byKey.put(key, partial);
    return true;
  }

  void drain(Flow<K, A> out) {
    for (var partial : byKey.values()) {
      A value = partial.value();
      if (value != null) {
        out.accept(partial.key(), value, partial.timestampMs());
      }
    }
    byKey.clear();
  }
}
