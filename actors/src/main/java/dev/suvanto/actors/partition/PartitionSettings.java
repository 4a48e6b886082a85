package dev.suvanto.actors.partition;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.stage.MemoryShare;
import dev.suvanto.persistence.log.LogSettings;
import java.util.OptionalInt;

/** The {@code suvanto.partition} settings, which {@code reference.conf} explains. */
record PartitionSettings(
    long cacheBytes,
    long indexCacheBytes,
    OptionalInt maxOpenSegments,
    long producerExpiryMs,
    long maxReopenBackoffMs) {

  private static final int SEGMENTS_RETAINED = 4;
  private static final long MIN_FITTED_BYTES = 1 << 20;
  private static final long MIN_FITTED_MS = 1_000;

  static PartitionSettings from(Config config) {
    return new PartitionSettings(
        MemoryShare.bytes(config, "suvanto.partition.cache-size", 8),
        config.getBytes("suvanto.partition.index-cache-size"),
        maxOpenSegments(config),
        config.getDuration("suvanto.partition.producer-expiry").toMillis(),
        config.getDuration("suvanto.partition.max-reopen-backoff").toMillis());
  }

  private static OptionalInt maxOpenSegments(Config config) {
    var path = "suvanto.partition.max-open-segments";
    if (config.getString(path).equals("auto")) {
      return OptionalInt.empty();
    }
    if (config.getInt(path) < 1) {
      throw new ConfigException.BadValue(path, "It must be auto, or at least 1.");
    }
    return OptionalInt.of(config.getInt(path));
  }

  /** Retention deletes whole segments, so they are kept to a fraction of what is retained. */
  LogSettings logSettings(TopicSettings topic) {
    return new LogSettings(
        fitted(topic.segmentBytes(), topic.retentionBytes(), MIN_FITTED_BYTES),
        fitted(topic.segmentMs(), topic.retentionMs(), MIN_FITTED_MS),
        producerExpiryMs);
  }

  private static long fitted(long segment, long retention, long least) {
    return retention < 0
        ? segment
        : Math.min(segment, Math.max(retention / SEGMENTS_RETAINED, least));
  }
}
