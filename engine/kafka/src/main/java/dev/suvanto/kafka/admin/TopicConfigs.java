package dev.suvanto.kafka.admin;

import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Spelling;
import dev.suvanto.kafka.call.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.jspecify.annotations.Nullable;

/**
 * Between the names of Kafka's topic configs and a topic's settings, most of which are the same.
 */
final class TopicConfigs {
  static final String CLEANUP_POLICY = "cleanup.policy";
  static final String REPLICAS = "replicas";
  static final String DURABILITY = "durability";

  private static final String FLUSH_MESSAGES = "flush.messages";
  private static final String COMPRESSION_TYPE = "compression.type";
  private static final String UNLIMITED = Long.toString(Long.MAX_VALUE);
  private static final List<String> RETENTION = List.of("retention.ms", "retention.bytes");

  /** What Kafka lets a topic choose, and every topic here has one way. */
  private static final Map<String, String> FIXED =
      Map.of(
          "message.timestamp.type", "CreateTime",
          "message.timestamp.before.max.ms", UNLIMITED,
          "message.timestamp.after.max.ms", UNLIMITED,
          "unclean.leader.election.enable", "false",
          "remote.storage.enable", "false");

  /** These tune parts of Kafka that have no like here, and change no result. */
  private static final Set<String> IGNORED =
      Set.of(
          "compression.gzip.level",
          "compression.lz4.level",
          "compression.zstd.level",
          "file.delete.delay.ms",
          "follower.replication.throttled.replicas",
          "index.interval.bytes",
          "leader.replication.throttled.replicas",
          "local.retention.bytes",
          "local.retention.ms",
          "message.downconversion.enable",
          "message.format.version",
          "preallocate",
          "remote.log.copy.disable",
          "remote.log.delete.on.disable",
          "segment.index.bytes",
          "segment.jitter.ms");

  /** One config as a client sees it. */
  record Entry(String name, String value, ConfigSource source, boolean readOnly) {}

  private TopicConfigs() {}

  /** Makes a config of Kafka's into what it means among a topic's settings. */
  static void set(Map<String, String> settings, String name, @Nullable String value) {
    if (value == null) {
      throw new Refusal(
          Errors.INVALID_CONFIG, "The topic setting " + Spelling.quote(name) + " has no value.");
    }
    var fixed = FIXED.get(name);
    if (fixed != null && !fixed.equalsIgnoreCase(value.strip())) {
      throw new Refusal(
          Errors.INVALID_CONFIG,
          "The topic setting %s cannot be %s: here it is always %s."
              .formatted(name, Spelling.quote(value), fixed));
    }
    if (name.equals(FLUSH_MESSAGES)) {
      // Forcing every record keeps any count.
      if (count(value) < Long.MAX_VALUE) {
        settings.put(DURABILITY, "disk");
      }
    } else if (fixed == null && !IGNORED.contains(name)) {
      settings.put(name, value);
    }
  }

  private static long count(String value) {
    try {
      return Long.parseUnsignedLong(value.strip());
    } catch (NumberFormatException e) {
      throw new Refusal(
          Errors.INVALID_CONFIG,
          "The topic setting flush.messages cannot be %s. It takes a whole number."
              .formatted(Spelling.quote(value)));
    }
  }

  /** Whether this config is one of a topic's settings, or else must be refused as unknown. */
  static boolean isStored(String name) {
    return !name.equals(FLUSH_MESSAGES) && !FIXED.containsKey(name) && !IGNORED.contains(name);
  }

  /** What to leave out: Kafka takes a retention that has no effect, and the catalog does not. */
  static List<String> idleRetention(Map<String, String> settings) {
    var policy = settings.getOrDefault(CLEANUP_POLICY, "delete").toLowerCase(Locale.ROOT);
    return policy.contains("delete") ? List.of() : RETENTION;
  }

  /** Sorted by name. The count of replicas is left out, as clients see it in the metadata. */
  static List<Entry> describe(TopicInfo topic) {
    var settings = topic.settings();
    var values = new TreeMap<>(settings.effective());
    values.remove(REPLICAS);
    values.replace(COMPRESSION_TYPE, "none", "producer");
    values.put("min.insync.replicas", Integer.toString(topic.partitions().get(0).minInSync()));
    values.put(FLUSH_MESSAGES, settings.diskDurability() ? "1" : UNLIMITED);
    values.putAll(FIXED);
    if (topic.keysMoved()) {
      values.put(TopicInfo.KEYS_MOVED, "true");
    }
    return values.entrySet().stream()
        .map(
            value ->
                new Entry(
                    value.getKey(),
                    value.getValue(),
                    settings.overrides().containsKey(value.getKey())
                        ? ConfigSource.TOPIC_CONFIG
                        : ConfigSource.DEFAULT_CONFIG,
                    FIXED.containsKey(value.getKey())
                        || value.getKey().equals(TopicInfo.KEYS_MOVED)))
        .toList();
  }
}
