package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Spelling;
import dev.suvanto.persistence.batch.Batch;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;

/** Each setting of a topic: its name, its default, and the one spelling of each allowed value. */
enum Setting {
  CLEANUP_POLICY("cleanup.policy", "delete"),
  RETENTION_MS("retention.ms", "-1"),
  RETENTION_BYTES("retention.bytes", "-1"),
  SEGMENT_BYTES("segment.bytes", "268435456"),
  SEGMENT_MS("segment.ms", "604800000"),
  COLD_AFTER_MS("cold.after.ms", "auto"),
  FLUSH_MS("flush.ms", "1000"),
  DELETE_RETENTION_MS("delete.retention.ms", "86400000"),
  MIN_COMPACTION_LAG_MS("min.compaction.lag.ms", "0"),
  MAX_COMPACTION_LAG_MS("max.compaction.lag.ms", "9223372036854775807"),
  MIN_CLEANABLE_DIRTY_RATIO("min.cleanable.dirty.ratio", "0.5"),
  MAX_MESSAGE_BYTES("max.message.bytes", "1049600"),
  COMPRESSION_TYPE("compression.type", "none"),
  DURABILITY("durability", "disk"),
  REPLICAS("replicas", "auto"),
  MIN_INSYNC_REPLICAS("min.insync.replicas", "auto");

  static final List<Setting> ALL = List.of(values());

  private static final int MAX_VALUE_LENGTH = 64;
  private static final int MIN_SIZE_BYTES = 128;
  private static final int MAX_SEGMENT_BYTES = 1 << 30;
  static final int MAX_REPLICAS = 100;

  final String key;
  final String byDefault;

  Setting(String key, String byDefault) {
    this.key = key;
    this.byDefault = byDefault;
  }

  static Setting named(String key) {
    for (var setting : ALL) {
      if (setting.key.equals(key)) {
        return setting;
      }
    }
    var keys = ALL.stream().map(setting -> setting.key).toList();
    var remedy =
        Spelling.nearest(key, keys)
            .map(nearest -> "Did you mean '" + nearest + "'?")
            .orElse("The settings are " + String.join(", ", keys) + ".");
    throw new Fault(
        Fault.Kind.INVALID, "There is no topic setting " + Spelling.quote(key) + ". " + remedy);
  }

  String normalise(String value) {
    if (value.length() > MAX_VALUE_LENGTH) {
      throw refused(value, "at most " + MAX_VALUE_LENGTH + " characters");
    }
    return switch (this) {
      case CLEANUP_POLICY -> policy(value);
      case RETENTION_MS -> whole(value, -1, Long.MAX_VALUE, "-1 for no limit, or milliseconds");
      case RETENTION_BYTES -> whole(value, -1, Long.MAX_VALUE, "-1 for no limit, or bytes");
      case COLD_AFTER_MS ->
          plain(value).equals("auto")
              ? "auto"
              : whole(value, -1, Long.MAX_VALUE, "auto, -1 for never, or milliseconds");
      case SEGMENT_BYTES -> whole(value, MIN_SIZE_BYTES, MAX_SEGMENT_BYTES, "bytes");
      case MAX_MESSAGE_BYTES -> whole(value, MIN_SIZE_BYTES, Batch.MAX_BYTES, "bytes");
      case SEGMENT_MS, MAX_COMPACTION_LAG_MS -> whole(value, 1, Long.MAX_VALUE, "milliseconds");
      case FLUSH_MS, DELETE_RETENTION_MS, MIN_COMPACTION_LAG_MS ->
          whole(value, 0, Long.MAX_VALUE, "milliseconds");
      case MIN_CLEANABLE_DIRTY_RATIO -> ratio(value);
      case COMPRESSION_TYPE -> compression(value);
      case DURABILITY -> oneOf(value, "disk", "memory");
      case REPLICAS, MIN_INSYNC_REPLICAS ->
          plain(value).equals("auto") ? "auto" : whole(value, 1, MAX_REPLICAS, "auto, or a count");
    };
  }

  private String policy(String value) {
    var policies = new TreeSet<String>();
    for (var policy : value.split(",", -1)) {
      policies.add(plain(policy));
    }
    if (!List.of("compact", "delete").containsAll(policies)) {
      throw refused(value, "delete, compact, or compact,delete");
    }
    return String.join(",", policies);
  }

  private String compression(String value) {
    return switch (plain(value)) {
      // Kafka's two ways to say that the topic asks for no packing of its own.
      case "uncompressed", "producer" -> "none";
      default -> oneOf(value, "none", "gzip", "snappy", "lz4", "zstd");
    };
  }

  private String oneOf(String value, String... choices) {
    if (!Arrays.asList(choices).contains(plain(value))) {
      throw refused(value, "one of " + String.join(", ", choices));
    }
    return plain(value);
  }

  private String whole(String value, long least, long most, String unit) {
    long number;
    try {
      number = Long.parseLong(value.strip());
    } catch (NumberFormatException e) {
      throw notWhole(value, least, most, unit);
    }
    if (number < least || number > most) {
      throw notWhole(value, least, most, unit);
    }
    return Long.toString(number);
  }

  private Fault notWhole(String value, long least, long most, String unit) {
    return refused(value, unit + " as a whole number from " + Math.max(least, 0) + " to " + most);
  }

  private String ratio(String value) {
    BigDecimal ratio;
    try {
      ratio = new BigDecimal(value.strip());
    } catch (NumberFormatException e) {
      throw refused(value, "a number from 0 to 1");
    }
    if (ratio.signum() < 0 || ratio.compareTo(BigDecimal.ONE) > 0) {
      throw refused(value, "a number from 0 to 1");
    }
    return ratio.stripTrailingZeros().toString();
  }

  private static String plain(String value) {
    return value.strip().toLowerCase(Locale.ROOT);
  }

  private Fault refused(String value, String allowed) {
    return new Fault(
        Fault.Kind.INVALID,
        "The topic setting %s cannot be %s. It takes %s."
            .formatted(key, Spelling.quote(value), allowed));
  }
}
