package dev.suvanto.streams;

import dev.suvanto.TopicSpec;

/**
 * A table that a stream can join by any key, with no repartition. It is loaded before the job
 * starts and then follows its topic, whatever the event time, so a replay may see newer rows.
 */
public final class GlobalTable<K, V> {
  final TopicSpec<K, V> topic;

  GlobalTable(TopicSpec<K, V> topic) {
    this.topic = topic;
  }
}
