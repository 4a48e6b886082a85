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
  private final Map<UUID, Map<PartitionId, LogPosition>> byTopic = new LinkedHashMap<>();

  void put(PartitionId partition, LogPosition position) {
    byTopic
        .computeIfAbsent(partition.topicId(), first -> new LinkedHashMap<>())
        .put(partition, position);
  }

  void drop(UUID topicId) {
    byTopic.remove(topicId);
  }

  Optional<LogPosition> get(PartitionId partition) {
    return Optional.ofNullable(byTopic.getOrDefault(partition.topicId(), Map.of()).get(partition));
  }

  List<UUID> topicIds() {
    return List.copyOf(byTopic.keySet());
  }

  Map<PartitionId, LogPosition> copy() {
    var all = new LinkedHashMap<PartitionId, LogPosition>();
    byTopic.values().forEach(all::putAll);
    return all;
  }
}
