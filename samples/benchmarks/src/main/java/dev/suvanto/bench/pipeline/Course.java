package dev.suvanto.bench.pipeline;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * How far one run of Kafka Streams has got, and its clock: from the first poll that brings records
 * to the commit of the last. Thread-safe.
 */
final class Course {
  /** The last offset that was polled, of each partition where that is not yet committed. */
  private final Map<TopicPartition, Long> uncommitted = new HashMap<>();

  private long unpolled;
  private boolean begun;
  private long firstNanos;
  private long lastNanos = System.nanoTime();

  Course(long records) {
    unpolled = records;
  }

  /** So many more records have been sent to the pipeline's own repartition topics. */
  synchronized void lengthen(long records) {
    unpolled += records;
  }

  synchronized void polled(ConsumerRecords<?, ?> records) {
    if (!begun) {
      begun = true;
      firstNanos = System.nanoTime();
    }
    unpolled -= records.count();
    for (var partition : records.partitions()) {
      var ofPartition = records.records(partition);
      uncommitted.put(partition, ofPartition.get(ofPartition.size() - 1).offset());
    }
  }

  synchronized void committed(Map<TopicPartition, OffsetAndMetadata> offsets) {
    offsets.forEach(
        (partition, next) ->
            uncommitted.computeIfPresent(
                partition, (same, last) -> last < next.offset() ? null : last));
    lastNanos = System.nanoTime();
  }

  /** Whether nothing is left to poll, and this partition waits only for its commit. */
  synchronized boolean awaitsCommit(TopicPartition partition) {
    return unpolled == 0 && uncommitted.containsKey(partition);
  }

  synchronized boolean isDrained() {
    return unpolled == 0;
  }

  synchronized boolean isOver() {
    return unpolled == 0 && uncommitted.isEmpty();
  }

  synchronized long nanos() {
    return lastNanos - firstNanos;
  }

  synchronized long nanosSinceCommit() {
    return System.nanoTime() - lastNanos;
  }
}
