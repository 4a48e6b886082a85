package dev.suvanto;

import java.util.Optional;

/**
 * The keys between two bounds, in the order of their codec, and the direction in which to read
 * them. An immutable value: {@code KeyRange.atLeast("a").andBelow("n").descending()}.
 *
 * @param lower if empty, the range starts at the least key
 * @param upper if empty, the range ends at the greatest key
 */
public record KeyRange<K>(Optional<Bound<K>> lower, Optional<Bound<K>> upper, boolean ascending) {
  /** One end of a range. The table need not hold the key. */
  public record Bound<K>(K key, boolean inclusive) {}

  public static <K> KeyRange<K> all() {
    return new KeyRange<>(Optional.empty(), Optional.empty(), true);
  }

  public static <K> KeyRange<K> atLeast(K key) {
    return new KeyRange<>(Optional.of(new Bound<>(key, true)), Optional.empty(), true);
  }

  public static <K> KeyRange<K> above(K key) {
    return new KeyRange<>(Optional.of(new Bound<>(key, false)), Optional.empty(), true);
  }

  public static <K> KeyRange<K> atMost(K key) {
    return KeyRange.<K>all().andAtMost(key);
  }

  public static <K> KeyRange<K> below(K key) {
    return KeyRange.<K>all().andBelow(key);
  }

  public KeyRange<K> andAtMost(K key) {
    return new KeyRange<>(lower, Optional.of(new Bound<>(key, true)), ascending);
  }

  public KeyRange<K> andBelow(K key) {
    return new KeyRange<>(lower, Optional.of(new Bound<>(key, false)), ascending);
  }

  /** The same keys, the greatest first. */
  public KeyRange<K> descending() {
    return new KeyRange<>(lower, upper, false);
  }
}
