package dev.suvanto.actors.entity;

import com.typesafe.config.Config;
import dev.suvanto.persistence.batch.Batch;
import java.util.Map;

/** The settings of {@code suvanto.journal} that the engine reads; {@code entity.conf} has them. */
record EntitySettings(
    int partitions,
    Map<String, String> topic,
    int maxEntityTypes,
    long checkpointAfterBytes,
    long maxWaitingBytes) {
  private static final long SEGMENT_BYTES = 64 << 20;

  static EntitySettings of(Config config) {
    var own = config.getConfig("suvanto.journal");
    return new EntitySettings(
        own.getInt("partitions"),
        Map.of(
            "cleanup.policy", "compact",
            "segment.bytes", Long.toString(SEGMENT_BYTES),
            "max.message.bytes", Integer.toString(Batch.MAX_BYTES),
            "max.compaction.lag.ms", Long.toString(own.getDuration("purge-within").toMillis()),
            "replicas", own.getString("replicas")),
        own.getInt("max-entity-types"),
        own.getBytes("checkpoint-after"),
        own.getBytes("max-waiting"));
  }
}
