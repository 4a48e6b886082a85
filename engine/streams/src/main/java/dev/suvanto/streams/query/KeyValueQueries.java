package dev.suvanto.streams.query;

import dev.suvanto.KeyRange;
import dev.suvanto.KeyValue;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Reads one key-value store. See {@link Queries} for what is promised. */
public final class KeyValueQueries<K, V> {
  private final Lookup<K, V> lookup;

  KeyValueQueries(Lookup<K, V> lookup) {
    this.lookup = lookup;
  }

  /** The key's value, which is the caller's own. */
  public CompletionStage<Optional<V>> get(K key) {
    return lookup
        .plain(KeyRange.atLeast(key).andAtMost(key), Paging.first(1), lookup::value)
        .thenApply(page -> page.items().stream().findFirst());
  }

  /** The entries of a range, from all partitions, in the order of the store's keys. */
  public CompletionStage<Page<KeyValue<K, V>>> range(KeyRange<K> keys, Paging paging) {
    return lookup.plain(keys, paging, row -> new KeyValue<>(lookup.key(row), lookup.value(row)));
  }
}
