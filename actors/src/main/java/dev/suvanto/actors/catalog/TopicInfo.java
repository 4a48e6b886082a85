package dev.suvanto.actors.catalog;

import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * A topic as the catalog holds it. One made again under the same name has a new id.
 *
 * @param keysMoved whether partitions were added, so that one key's records may lie in several
 */
public record TopicInfo(
    UUID id,
    String name,
    TopicSettings settings,
    List<PartitionInfo> partitions,
    boolean keysMoved) {
  /** The read-only config by which Kafka's protocol tells a mirror of {@link #keysMoved}. */
  public static final String KEYS_MOVED = "keys.moved";

  public TopicInfo {
    partitions = List.copyOf(partitions);
  }

  public PartitionId partition(int index) {
    return new PartitionId(id, name, index);
  }

  public List<PartitionId> partitionIds() {
    return IntStream.range(0, partitions.size()).mapToObj(this::partition).toList();
  }

  /** Whether the engine keeps this topic for itself. */
  public boolean internal() {
    return TopicNames.internal(name);
  }

  /** Whether users see and read it: their own topics, and the events of their journal. */
  public boolean visible() {
    return !internal() || name.startsWith(PartitionId.JOURNAL + ".");
  }

  TopicInfo with(List<PartitionInfo> changed) {
    return new TopicInfo(id, name, settings, changed, keysMoved);
  }
}
