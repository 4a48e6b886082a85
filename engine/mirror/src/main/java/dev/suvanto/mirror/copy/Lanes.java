package dev.suvanto.mirror.copy;

import static java.util.Objects.requireNonNull;

import dev.suvanto.RefusedException;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.persistence.batch.Batch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the partitions that are copied, and their topics here, in step with the source's. */
final class Lanes {
  private static final Logger LOG = LoggerFactory.getLogger(Lanes.class);
  private static final String POLICY = "cleanup.policy";
  private static final String MAX_MESSAGE = "max.message.bytes";
  private static final List<String> COMPACTION =
      List.of(
          POLICY,
          "delete.retention.ms",
          "min.compaction.lag.ms",
          "max.compaction.lag.ms",
          "min.cleanable.dirty.ratio");

  private final Order order;
  private final Source source;
  private final Target target;
  private final Ledger ledger;
  private final Map<TopicPartition, Lane> lanes = new LinkedHashMap<>();

  Lanes(Order order, Source source, Target target, Ledger ledger) {
    this.order = order;
    this.source = source;
    this.target = target;
    this.ledger = ledger;
  }

  Collection<Lane> all() {
    return lanes.values();
  }

  boolean has(Lane lane) {
    return lane.equals(lanes.get(lane.source));
  }

  Lane of(TopicPartition partition) {
    return requireNonNull(lanes.get(partition));
  }

  /** Takes up new topics and partitions, and lets go of those that are gone on either side. */
  void refresh() {
    var chosen = order.chosenTopics();
    // A topic that exists but is not listed is one that the user may not see. Asking tells so.
    var names = new ArrayList<>(chosen.literals());
    source.topics().stream().filter(chosen::includes).forEach(names::add);
    var topics = source.describe(names.stream().distinct().toList());
    if (order.once()) {
      checkFound(chosen, topics);
    }
    var state = target.catalog().state();
    boolean dropped =
        all()
            .removeIf(
                lane -> isDeleted(lane, topics) || state.topic(lane.copy.topicId()).isEmpty());
    var added = new ArrayList<Lane>();
    topics.values().forEach(topic -> added.addAll(follow(topic)));
    added.forEach(lane -> lanes.put(lane.source, lane));
    if (dropped || !added.isEmpty()) {
      source.consumer.assign(lanes.keySet());
      added.forEach(lane -> source.consumer.seek(lane.source, lane.progress.next()));
    }
    source
        .offsets(lanes.keySet(), OffsetSpec.latest())
        .forEach((partition, end) -> of(partition).sourceEnd = end);
  }

  /** A fetch names its topic only by name, so what it brought is trusted only after this. */
  void checkSameTopics(Collection<Lane> read) {
    var topics = source.describe(read.stream().map(lane -> lane.copy.topic()).distinct().toList());
    for (var lane : read) {
      var topic = topics.get(lane.copy.topic());
      if (topic == null) {
        throw new RefusedException(
            RefusedException.Reason.UNAVAILABLE,
            "Topic '%s' was deleted at the source while it was being read."
                .formatted(lane.copy.topic()));
      }
      checkSame(topic, lane.progress);
    }
  }

  /** How to go on when a topic's copy cannot be continued. */
  static String startAfresh(String topic) {
    return "To copy it afresh, run 'suvanto topic delete %s' here. To go on without it, add '!%s' to the mirror's topics."
        .formatted(topic, topic);
  }

  private void checkFound(Names chosen, Map<String, TopicDescription> topics) {
    var missing = chosen.literals().stream().filter(name -> !topics.containsKey(name)).toList();
    if (topics.isEmpty() || !missing.isEmpty()) {
      throw new SuvantoException(
          "The source %s has no topic %s, so nothing was copied. Check the names."
              .formatted(order.from(), missing.isEmpty() ? order.topics() : missing));
    }
  }

  private boolean isDeleted(Lane lane, Map<String, TopicDescription> topics) {
    boolean deleted = !topics.containsKey(lane.source.topic());
    if (deleted) {
      LOG.warn(
          "Mirror '{}': {} is gone from the source. Its copy is kept, and ends at source offset {}",
          order.name(),
          lane.source,
          lane.position());
    }
    return deleted;
  }

  private static void checkSame(TopicDescription topic, Progress progress) {
    if (!topic.topicId().equals(progress.sourceId())) {
      throw new SuvantoException(
          "Topic '%s' at the source is not the one that was being copied: it was deleted and made again, or this is another cluster. The copy is unchanged. %s"
              .formatted(topic.name(), startAfresh(topic.name())));
    }
  }

  /** The lanes that the topic lacks. */
  private List<Lane> follow(TopicDescription topic) {
    var first = lanes.get(new TopicPartition(topic.name(), 0));
    if (first != null) {
      checkSame(topic, first.progress);
    }
    var lacking =
        IntStream.range(0, topic.partitions().size())
            .mapToObj(index -> new TopicPartition(topic.name(), index))
            .filter(partition -> !lanes.containsKey(partition))
            .toList();
    if (lacking.isEmpty()) {
      return List.of();
    }
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
    var config =
        requireNonNull(
            source.await(source.admin.describeConfigs(List.of(resource)).all()).get(resource));
    var copy = copyOf(topic, config);
    adopt(topic, copy, lacking);
    boolean hasShapes = config.get("durability") != null;
    return lacking.stream()
        .map(
            partition -> {
              var id = copy.partition(partition.partition());
              return new Lane(partition, id, hasShapes, ledger.progress(id).orElseThrow());
            })
        .toList();
  }

  private TopicInfo copyOf(TopicDescription topic, Config config) {
    var catalog = target.catalog();
    int count = topic.partitions().size();
    var copy = catalog.state().topic(topic.name()).orElse(null);
    boolean keysMoved = count > 1 && config.get(TopicInfo.KEYS_MOVED) != null;
    if (copy == null) {
      // A copy that grows too keeps its tombstones, and is read with the same care.
      int first = keysMoved ? count - 1 : count;
      copy = target.await(catalog.createTopic(topic.name(), first, settings(config)));
    } else if (ledger.progress(copy.partition(0)).isPresent()) {
      checkSame(topic, ledger.progress(copy.partition(0)).orElseThrow());
    } else {
      checkFree(topic, copy, keysMoved);
    }
    return copy.partitions().size() < count
        ? target.await(catalog.addPartitions(topic.name(), count, true))
        : copy;
  }

  /** A topic that somebody made here beforehand is used as it is, if it can become a true copy. */
  private void checkFree(TopicDescription topic, TopicInfo copy, boolean keysMoved) {
    var id = topic.topicId();
    if (copy.id().equals(new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits()))) {
      throw new SuvantoException(
          "The source %s is this very cluster, so topic '%s' would be copied into itself. Name another source."
              .formatted(order.from(), topic.name()));
    }
    if (copy.partitions().size() > topic.partitions().size()) {
      throw new SuvantoException(
          "Topic '%s' has %s partitions here but %s at the source, so its keys would not lie where they belong. %s"
              .formatted(
                  topic.name(),
                  copy.partitions().size(),
                  topic.partitions().size(),
                  startAfresh(topic.name())));
    }
    if (keysMoved && !copy.keysMoved() && copy.partitions().size() == topic.partitions().size()) {
      throw new SuvantoException(
          "Topic '%s' was given more partitions at the source, and the one here would purge tombstones that its moved keys need. %s"
              .formatted(topic.name(), startAfresh(topic.name())));
    }
    for (var partition : copy.partitionIds()) {
      if (!target.isVacant(partition, 0, target.end(partition))) {
        throw Shipment.foreign(partition);
      }
    }
  }

  /** Commits a starting point for each partition that has none. */
  private void adopt(TopicDescription topic, TopicInfo copy, List<TopicPartition> partitions) {
    var fresh =
        partitions.stream()
            .filter(partition -> ledger.progress(copy.partition(partition.partition())).isEmpty())
            .toList();
    if (!fresh.isEmpty()) {
      var starts = source.offsets(fresh, OffsetSpec.earliest());
      ledger.commit(
          change ->
              starts.forEach(
                  (partition, start) -> {
                    var id = copy.partition(partition.partition());
                    var offsets = new OffsetMap(target.start(id));
                    change.put(
                        id, new Progress(topic.topicId(), new OffsetAndMetadata(start), offsets));
                  }));
    }
  }

  /** Compaction is the source's. Retention and replicas are for this cluster to choose. */
  private static Map<String, String> settings(Config config) {
    var settings = new HashMap<String, String>();
    if (config.get(POLICY).value().contains("compact")) {
      COMPACTION.stream()
          .filter(name -> config.get(name) != null)
          .forEach(name -> settings.put(name, config.get(name).value()));
    }
    long largest = Math.min(Batch.MAX_BYTES, Long.parseLong(config.get(MAX_MESSAGE).value()));
    if (largest > TopicSettings.of(Map.of()).maxMessageBytes()) {
      settings.put(MAX_MESSAGE, Long.toString(largest));
    }
    return settings;
  }
}
