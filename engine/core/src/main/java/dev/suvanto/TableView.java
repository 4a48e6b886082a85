package dev.suvanto;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * The value of each key of a topic, held in memory. Any thread may read. Keys and values are
 * decoded on the caller's thread, anew for each read.
 *
 * <p>Streams are lazy and need no closing. They give each key at most once, in the order of the
 * keys' codec. On a live {@link Table} they are not a snapshot: a key that is there throughout is
 * given, with a value that it had meanwhile, and one that comes or goes may or may not be.
 */
public interface TableView<K, V> {
  Optional<V> get(K key);

  /** Whether the key has a value, which is not decoded. */
  boolean containsKey(K key);

  /** How many keys have a value. */
  long size();

  /**
   * The entries in a range. The first ordered read sorts the keys; later ones cost their result.
   */
  Stream<KeyValue<K, V>> range(KeyRange<K> range);

  /** The entries from {@code from} up to, but without, {@code until}. */
  default Stream<KeyValue<K, V>> range(K from, K until) {
    return range(KeyRange.atLeast(from).andBelow(until));
  }

  /** Every entry, by key. */
  default Stream<KeyValue<K, V>> scan() {
    return range(KeyRange.all());
  }

  /** The entries whose encoded key starts as this one does, by unsigned bytes. Meant for text. */
  Stream<KeyValue<K, V>> prefix(K prefix);
}
