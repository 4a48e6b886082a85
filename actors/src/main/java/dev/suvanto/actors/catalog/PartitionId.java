package dev.suvanto.actors.catalog;

import java.util.UUID;

/** One partition of one topic. A topic made again under the same name has a new id. */
public record PartitionId(UUID topicId, String topic, int index) {
  /** The name of the storage folder that holds this partition's log. */
  public String folder() {
    return topicId + "-" + index;
  }

  @Override
  public String toString() {
    return topic + "-" + index;
  }
}
