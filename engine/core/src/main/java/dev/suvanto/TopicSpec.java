package dev.suvanto;

import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * A topic's name and types, and what it must be like. An immutable value.
 *
 * <p>A missing topic is created from its spec. An existing one is never changed by it: if it has
 * fewer partitions than the spec, or differs in a setting that the spec states, using it is
 * refused.
 *
 * @param partitionCount if empty, a new topic gets one partition
 * @param settings by Kafka's names where there is one; see {@code docs/topics.md}
 */
public record TopicSpec<K, V>(
    String name,
    Codec<K> keys,
    Codec<V> values,
    OptionalInt partitionCount,
    Map<String, String> settings) {

  public TopicSpec {
    settings = Collections.unmodifiableMap(new TreeMap<>(settings));
  }

  public static <K, V> TopicSpec<K, V> of(String name, Codec<K> keys, Codec<V> values) {
    return new TopicSpec<>(name, keys, values, OptionalInt.empty(), Map.of());
  }

  public TopicSpec<K, V> partitions(int count) {
    return new TopicSpec<>(name, keys, values, OptionalInt.of(count), settings);
  }

  /** Keeps the latest value of each key, and in time drops the rest. Every record needs a key. */
  public TopicSpec<K, V> compacted() {
    return setting("cleanup.policy", "compact");
  }

  /** Leaves records uncompacted for this long, so that a table can be read as of that time. */
  public TopicSpec<K, V> keepHistory(Duration age) {
    return setting("min.compaction.lag.ms", Long.toString(age.toMillis()));
  }

  /** Deletes records once they have been stored for this long. By default all are kept. */
  public TopicSpec<K, V> retention(Duration age) {
    return setting("retention.ms", Long.toString(age.toMillis()));
  }

  /**
   * Moves sealed segments to the node's cold directory, if it has one, once they are this old. They
   * stay readable. By default the node's {@code suvanto.cold.after} applies.
   */
  public TopicSpec<K, V> coldAfter(Duration age) {
    return setting("cold.after.ms", Long.toString(age.toMillis()));
  }

  public TopicSpec<K, V> durability(Durability durability) {
    return setting("durability", durability.name().toLowerCase(Locale.ROOT));
  }

  public TopicSpec<K, V> compression(Compression compression) {
    return setting("compression.type", compression.name().toLowerCase(Locale.ROOT));
  }

  public TopicSpec<K, V> setting(String setting, String value) {
    var changed = new TreeMap<>(settings);
    changed.put(setting, value);
    return new TopicSpec<>(name, keys, values, partitionCount, changed);
  }
}
