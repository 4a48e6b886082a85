package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.batch.Compression;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A topic's settings, checked and normalised. Immutable, and cheap to ask. Any duration may be as
 * large as {@code Long.MAX_VALUE}, so adding one to a time can overflow.
 */
public final class TopicSettings {
  private static final int MAX_AUTO_REPLICAS = 3;

  private final Map<String, String> overrides;
  private final OptionalInt statedReplicas;
  private final OptionalInt statedMinInSync;
  private final boolean compact;
  private final boolean delete;
  private final boolean diskDurability;
  private final Compression compression;
  private final int maxMessageBytes;
  private final long retentionMs;
  private final long retentionBytes;
  private final long segmentBytes;
  private final long segmentMs;
  private final OptionalLong coldAfterMs;
  private final long flushMs;
  private final long deleteRetentionMs;
  private final long minCompactionLagMs;
  private final long maxCompactionLagMs;
  private final double minCleanableDirtyRatio;

  /** Takes values that are already normalised. */
  TopicSettings(Map<String, String> normalised) {
    overrides = Collections.unmodifiableMap(new TreeMap<>(normalised));
    statedReplicas = count(Setting.REPLICAS);
    statedMinInSync = count(Setting.MIN_INSYNC_REPLICAS);
    compact = value(Setting.CLEANUP_POLICY).contains("compact");
    delete = value(Setting.CLEANUP_POLICY).contains("delete");
    diskDurability = value(Setting.DURABILITY).equals("disk");
    compression = Compression.valueOf(value(Setting.COMPRESSION_TYPE).toUpperCase(Locale.ROOT));
    maxMessageBytes = Integer.parseInt(value(Setting.MAX_MESSAGE_BYTES));
    retentionMs = Long.parseLong(value(Setting.RETENTION_MS));
    retentionBytes = Long.parseLong(value(Setting.RETENTION_BYTES));
    segmentBytes = Long.parseLong(value(Setting.SEGMENT_BYTES));
    segmentMs = Long.parseLong(value(Setting.SEGMENT_MS));
    var coldAfter = value(Setting.COLD_AFTER_MS);
    coldAfterMs =
        coldAfter.equals("auto")
            ? OptionalLong.empty()
            : OptionalLong.of(Long.parseLong(coldAfter));
    flushMs = Long.parseLong(value(Setting.FLUSH_MS));
    deleteRetentionMs = Long.parseLong(value(Setting.DELETE_RETENTION_MS));
    minCompactionLagMs = Long.parseLong(value(Setting.MIN_COMPACTION_LAG_MS));
    maxCompactionLagMs = Long.parseLong(value(Setting.MAX_COMPACTION_LAG_MS));
    minCleanableDirtyRatio = Double.parseDouble(value(Setting.MIN_CLEANABLE_DIRTY_RATIO));
  }

  /**
   * The defaults, with these in their place.
   *
   * @throws Fault of kind {@code INVALID}, for an unknown name, a bad value or a contradiction
   */
  public static TopicSettings of(Map<String, String> settings) {
    return new TopicSettings(normalise(settings)).consistent();
  }

  /** Checks each setting by itself, and gives its value the one spelling. */
  static Map<String, String> normalise(Map<String, String> settings) {
    var normalised = new TreeMap<>(settings);
    for (var entry : normalised.entrySet()) {
      entry.setValue(Setting.named(entry.getKey()).normalise(entry.getValue()));
    }
    return normalised;
  }

  TopicSettings altered(Map<String, String> normalised, Set<String> reset) {
    var altered = new TreeMap<>(overrides);
    altered.keySet().removeAll(reset);
    altered.putAll(normalised);
    return new TopicSettings(altered).consistent();
  }

  private TopicSettings consistent() {
    if (minCompactionLagMs > maxCompactionLagMs) {
      throw new Fault(
          Fault.Kind.INVALID,
          "The topic setting min.compaction.lag.ms (%s) is above max.compaction.lag.ms (%s), so both cannot be kept. Lower the first or raise the second."
              .formatted(minCompactionLagMs, maxCompactionLagMs));
    }
    if (statedMinInSync.orElse(1) > statedReplicas.orElse(Integer.MAX_VALUE)) {
      throw new Fault(
          Fault.Kind.INVALID,
          "The topic setting min.insync.replicas (%s) is above replicas (%s), so nothing could ever be written. Lower the first or raise the second."
              .formatted(statedMinInSync.getAsInt(), statedReplicas.getAsInt()));
    }
    if (!delete && (retentionMs >= 0 || retentionBytes >= 0)) {
      var limit = retentionMs >= 0 ? Setting.RETENTION_MS : Setting.RETENTION_BYTES;
      throw new Fault(
          Fault.Kind.INVALID,
          "The topic setting %s would delete nothing under cleanup.policy=compact. Use cleanup.policy=compact,delete, or set %s to -1."
              .formatted(limit.key, limit.key));
    }
    return this;
  }

  private String value(Setting setting) {
    return overrides.getOrDefault(setting.key, setting.byDefault);
  }

  /** The settings that were stated, sorted by name. */
  public Map<String, String> overrides() {
    return overrides;
  }

  /** Every setting, sorted by name. Equal meanings have equal spellings. */
  public Map<String, String> effective() {
    var effective = new TreeMap<String, String>();
    for (var setting : Setting.ALL) {
      effective.put(setting.key, value(setting));
    }
    return Collections.unmodifiableMap(effective);
  }

  public boolean compact() {
    return compact;
  }

  public boolean delete() {
    return delete;
  }

  public boolean diskDurability() {
    return diskDurability;
  }

  public Compression compression() {
    return compression;
  }

  /** The largest batch, header included, before it is packed. */
  public int maxMessageBytes() {
    return maxMessageBytes;
  }

  /** -1 keeps records of any age, as is always so unless {@link #delete}. */
  public long retentionMs() {
    return retentionMs;
  }

  /** For each partition. -1 keeps any amount, as is always so unless {@link #delete}. */
  public long retentionBytes() {
    return retentionBytes;
  }

  public long segmentBytes() {
    return segmentBytes;
  }

  public long segmentMs() {
    return segmentMs;
  }

  /** The age at which sealed segments go cold: -1 for never, and empty for the node's default. */
  public OptionalLong coldAfterMs() {
    return coldAfterMs;
  }

  /** How long an acknowledged record may stay unforced under {@code memory} durability. */
  public long flushMs() {
    return flushMs;
  }

  public long deleteRetentionMs() {
    return deleteRetentionMs;
  }

  public long minCompactionLagMs() {
    return minCompactionLagMs;
  }

  /** {@code Long.MAX_VALUE} if there is no such limit. */
  public long maxCompactionLagMs() {
    return maxCompactionLagMs;
  }

  public double minCleanableDirtyRatio() {
    return minCleanableDirtyRatio;
  }

  /** How many replicas each partition should have, among this many storage nodes. */
  int replicasAmong(int nodes) {
    int auto = Math.max(MAX_AUTO_REPLICAS, statedMinInSync.orElse(1));
    return Math.min(nodes, statedReplicas.orElse(auto));
  }

  /** The fewest storage nodes on which the stated counts can be kept. */
  int nodesNeeded() {
    return statedReplicas.orElse(statedMinInSync.orElse(1));
  }

  /** How many of this many replicas must be in sync. */
  int minInSync(int replicas) {
    return statedMinInSync.orElse(replicas >= MAX_AUTO_REPLICAS ? 2 : 1);
  }

  /** Empty for {@code auto}. */
  OptionalInt statedMinInSync() {
    return statedMinInSync;
  }

  private OptionalInt count(Setting setting) {
    var count = value(setting);
    return count.equals("auto") ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(count));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TopicSettings settings && overrides.equals(settings.overrides);
  }

  @Override
  public int hashCode() {
    return overrides.hashCode();
  }

  @Override
  public String toString() {
    return overrides.toString();
  }
}
