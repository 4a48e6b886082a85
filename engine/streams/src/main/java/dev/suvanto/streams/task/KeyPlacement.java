package dev.suvanto.streams.task;

import dev.suvanto.Position;
import dev.suvanto.ReadFailedException;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.engine.producer.Partitioner;
import dev.suvanto.persistence.batch.RecordCursor;

/**
 * Checks that the keys of a source's partition belong there. A store that is fed without a
 * repartition relies on that: a stray key would miss its partners and be counted in two places.
 */
final class KeyPlacement {
  private final String pipeline;
  private final TopicInfo topic;
  private final int partition;
  private final int partitions;

  KeyPlacement(String pipeline, TopicInfo topic, int partition) {
    this.pipeline = pipeline;
    this.topic = topic;
    this.partition = partition;
    partitions = topic.partitions().size();
  }

  void check(RecordCursor record) {
    if (record.hasKey()) {
      int home =
          Partitioner.partitionOf(
              record.array(), record.keyStart(), record.keyLength(), partitions);
      if (home != partition) {
        throw stray(record.offset(), home);
      }
    }
  }

  private ReadFailedException stray(long offset, int home) {
    return new ReadFailedException(
        ReadFailedException.Reason.MISPLACED_KEY,
        new Position(topic.name(), partition, offset),
        "Pipeline '%s' cannot use %s-%d at offset %d: its key belongs in partition %d, so joins and aggregates would be wrong. Its writer chose the partition, or hashes keys in another way, as librdkafka does without partitioner=murmur2_random. The task has stopped at its last commit. Call repartition on the topic's stream before its first step with state; for a table, use from(topic).repartition(name).toTable(name)."
            .formatted(pipeline, topic.name(), partition, offset, home),
        null);
  }
}
