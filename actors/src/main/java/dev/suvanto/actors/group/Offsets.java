package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A group's committed positions. They last as long as their topic does. */
final class Offsets {
  private final Map<UUID, Map<PartitionId, Bookmark>> byTopic = new LinkedHashMap<>();

  /** Says whether the offset has changed. */
  boolean put(PartitionId partition, Bookmark bookmark) {
    var before =
        byTopic
            .computeIfAbsent(partition.topicId(), first -> new LinkedHashMap<>())
            .put(partition, bookmark);
    return before == null || before.position().offset() != bookmark.position().offset();
  }

  void remove(PartitionId partition) {
    var ofTopic = byTopic.get(partition.topicId());
    if (ofTopic != null && ofTopic.remove(partition) != null && ofTopic.isEmpty()) {
      drop(partition.topicId());
    }
  }

  void drop(UUID topicId) {
    byTopic.remove(topicId);
  }

  Optional<Bookmark> bookmark(PartitionId partition) {
    return Optional.ofNullable(byTopic.getOrDefault(partition.topicId(), Map.of()).get(partition));
  }

  Optional<LogPosition> get(PartitionId partition) {
    return bookmark(partition).map(Bookmark::position);
  }

  List<UUID> topicIds() {
    return List.copyOf(byTopic.keySet());
  }

  Map<PartitionId, Bookmark> copy() {
    var all = new LinkedHashMap<PartitionId, Bookmark>();
    byTopic.values().forEach(all::putAll);
    return all;
  }
}
