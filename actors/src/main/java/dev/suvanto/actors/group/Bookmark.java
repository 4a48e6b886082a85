package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import java.util.LinkedHashMap;
import java.util.Map;

/** A position, and the text that a Kafka client may store with it. */
public record Bookmark(LogPosition position, String metadata) {
  static Map<PartitionId, Bookmark> bare(Map<PartitionId, LogPosition> positions) {
    var bookmarks = new LinkedHashMap<PartitionId, Bookmark>();
    positions.forEach((partition, at) -> bookmarks.put(partition, new Bookmark(at, "")));
    return bookmarks;
  }
}
