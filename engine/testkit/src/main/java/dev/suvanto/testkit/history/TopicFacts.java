package dev.suvanto.testkit.history;

import dev.suvanto.actors.catalog.TopicSettings;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What a topic was given, and from when it may forget each part of that. */
final class TopicFacts {
  final String name;
  final Map<Integer, Shelf> shelves = new TreeMap<>();
  final Map<String, KeyFacts> keys = new LinkedHashMap<>();
  final Set<Integer> damaged = new HashSet<>();
  int declaredAt = Timeline.NONE;
  int damagedAt = Timeline.NEVER;

  /** When the first write of a transaction was sent to it. */
  int transactedAt = Timeline.NEVER;

  TopicSettings settings = TopicSettings.of(Map.of());
  private final Timeline timeline;

  TopicFacts(String name, Timeline timeline) {
    this.name = name;
    this.timeline = timeline;
  }

  Shelf shelf(int partition) {
    return shelves.computeIfAbsent(partition, first -> new Shelf(this, partition));
  }

  boolean hasRetention() {
    return settings.delete() && (settings.retentionMs() >= 0 || settings.retentionBytes() >= 0);
  }

  /** Whether only a fault of its durability could keep a record from the last reader. */
  boolean keepsAll() {
    return !settings.compact() && !hasRetention() && damaged.isEmpty();
  }

  int expiredAt(Attempt write) {
    if (!hasRetention()) {
      return Timeline.NEVER;
    }
    return timeline.after(
        write.begunAt, settings.retentionBytes() >= 0 ? 0 : settings.retentionMs());
  }

  /** From when a write that was sent at this moment may replace others. */
  int compactableAt(int sentAt) {
    return settings.compact()
        ? timeline.after(sentAt, settings.minCompactionLagMs())
        : Timeline.NEVER;
  }

  /** From when a tombstone may be purged that was first compacted no sooner than this moment. */
  int purgeableAt(int moment) {
    return settings.compact()
        ? timeline.after(moment, settings.deleteRetentionMs())
        : Timeline.NEVER;
  }

  /** A troubled network can still deliver a write after its sender has given up on it. */
  int arrivedBy(Attempt write) {
    return timeline.splits.within(write.begunAt, write.endedAt)
        ? timeline.healedAfter(write.endedAt)
        : write.endedAt;
  }
}
