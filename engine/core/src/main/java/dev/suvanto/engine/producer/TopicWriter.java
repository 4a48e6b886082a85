package dev.suvanto.engine.producer;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.engine.Failures;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.RawHeader;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks records against one topic's present settings and finds their partition. Thread-safe. */
final class TopicWriter {
  @SuppressWarnings("ArrayRecordComponent") // Never compared; a list would slow every send.
  private record Route(
      CatalogState asOf, TopicInfo topic, @Nullable PartitionWriter[] partitions) {}

  final Flood flood;
  private final UUID topicId;
  private final Catalog catalog;
  private final Function<PartitionId, PartitionWriter> newWriter;
  private volatile Route route;

  /** Where records with no key go. A lost update only skews the spread a little. */
  private int sticky;

  private @Nullable SuvantoException ended;

  TopicWriter(
      TopicInfo topic,
      Catalog catalog,
      Flood flood,
      Function<PartitionId, PartitionWriter> newWriter) {
    this.catalog = catalog;
    this.flood = flood;
    this.newWriter = newWriter;
    topicId = topic.id();
    route = new Route(CatalogState.EMPTY, topic, new PartitionWriter[0]);
  }

  /** Throws why the topic would refuse the record, if it would. */
  void check(Encoded record) {
    check(currentRoute(), record.partition(), record.key(), record.maxBytes());
  }

  Receipt add(Encoded record) {
    return add(
        record.partition(), record.timestampMs(), record.key(), record.value(), record.headers());
  }

  /** Adds the record to its partition's open batch, or throws why it is refused. */
  Receipt add(
      int partition,
      long timestampMs,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<RawHeader> headers) {
    var current = currentRoute();
    int maxBytes = BatchBuilder.maxRecordBytes(key, value, headers);
    check(current, partition, key, maxBytes);
    var writers = current.partitions();
    boolean anywhere = partition == Encoded.BY_KEY && key == null;
    int index = partition;
    if (partition == Encoded.BY_KEY) {
      index =
          key == null
              ? sticky % writers.length
              : Partitioner.partitionOf(key, 0, key.length, writers.length);
    }
    var receipt =
        writerOf(current, index)
            .add(timestampMs, key, value, headers, maxBytes, current.topic().settings());
    // Keyless records fill one partition's batch until it leaves, then move on to the next.
    if (anywhere && receipt.openedItsBatch()) {
      sticky = index + 1;
    }
    return receipt;
  }

  /** Queues a whole batch, or throws why it is refused. */
  Outcome add(int partition, BatchBuilder records) {
    var current = currentRoute();
    var settings = current.topic().settings();
    if (records.sizeBytes() > settings.maxMessageBytes()) {
      throw tooLarge(current.topic(), records.sizeBytes() - Batch.HEADER_BYTES);
    }
    checkExists(current, partition);
    return writerOf(current, partition).add(records, settings);
  }

  /** Starts no more batches. Each stage completes when one partition's have their outcomes. */
  List<CompletionStage<Void>> seal(SuvantoException why) {
    List<PartitionWriter> started;
    synchronized (this) {
      ended = why;
      started = writers().toList();
    }
    return started.stream().map(writer -> writer.seal(why)).toList();
  }

  void written(BiConsumer<PartitionId, LogPosition> listener) {
    writers().forEach(writer -> writer.written(listener));
  }

  List<Outcome> unsettled() {
    return writers().flatMap(writer -> writer.unsettled().stream()).toList();
  }

  /** Fails all that is unsettled, and all that is sent later. */
  void stop() {
    end(Failures.closed());
  }

  void topicDeleted() {
    end(deleted());
  }

  synchronized void end(SuvantoException why) {
    ended = why;
    writers().forEach(writer -> writer.end(why));
  }

  private synchronized Stream<PartitionWriter> writers() {
    return Arrays.stream(route.partitions().clone()).filter(Objects::nonNull);
  }

  /** A writer guards itself with its lock, so it may be read from the array without this one's. */
  private PartitionWriter writerOf(Route current, int index) {
    var known = current.partitions()[index];
    return known != null ? known : startWriter(index);
  }

  /** Only on first use, since a transaction may touch one partition in a thousand. */
  private synchronized PartitionWriter startWriter(int index) {
    var writer = route.partitions()[index];
    if (writer == null) {
      if (ended != null) {
        throw ended;
      }
      writer = newWriter.apply(route.topic().partition(index));
      route.partitions()[index] = writer;
    }
    return writer;
  }

  private Route currentRoute() {
    var current = route;
    return current.asOf() == catalog.state() ? current : reroute();
  }

  private synchronized Route reroute() {
    if (ended != null) {
      throw ended;
    }
    var state = catalog.state();
    var topic = state.topic(topicId).orElseThrow(this::deleted);
    // Of the engine's own topics, only a journal can have a handle.
    if (topic.partition(0).isJournal()) {
      throw new RefusedException(
          Reason.INVALID,
          "Topic '%s' is a journal, to which only its entities write. The record was not written. Have an entity persist it, or send it to another topic."
              .formatted(topic.name()));
    }
    route = new Route(state, topic, Arrays.copyOf(route.partitions(), topic.partitions().size()));
    return route;
  }

  private static void check(Route route, int partition, byte @Nullable [] key, int maxBytes) {
    var topic = route.topic();
    if (maxBytes > topic.settings().maxMessageBytes() - Batch.HEADER_BYTES) {
      throw tooLarge(topic, maxBytes);
    }
    if (key == null && topic.settings().compact()) {
      throw new RefusedException(
          Reason.INVALID,
          "Topic '%s' is compacted, so every record needs a key. This one has none, and was not written."
              .formatted(topic.name()));
    }
    checkExists(route, partition);
  }

  private static void checkExists(Route route, int partition) {
    if (partition >= route.partitions().length) {
      throw new RefusedException(
          Reason.NOT_FOUND,
          "Topic '%s' has no partition %d; its last is %d. The record was not written."
              .formatted(route.topic().name(), partition, route.partitions().length - 1));
    }
  }

  private static SuvantoException tooLarge(TopicInfo topic, int maxBytes) {
    return new RefusedException(
        Reason.TOO_LARGE,
        "Topic '%s' takes records of up to %,d bytes, and this one needs %,d. It was not written. Split it, or raise the topic's max.message.bytes."
            .formatted(
                topic.name(),
                topic.settings().maxMessageBytes(),
                (long) maxBytes + Batch.HEADER_BYTES));
  }

  private SuvantoException deleted() {
    return deleted(route.topic().name());
  }

  static SuvantoException deleted(String topic) {
    return new RefusedException(
        Reason.NOT_FOUND,
        "Topic '%s' was deleted, and takes no more records. A new handle creates it again."
            .formatted(topic));
  }
}
