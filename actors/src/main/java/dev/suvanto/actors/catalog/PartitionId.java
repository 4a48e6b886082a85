package dev.suvanto.actors.catalog;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** One partition of one topic. A topic made again under the same name has a new id. */
public record PartitionId(UUID topicId, String topic, int index) {
  /** What the names of the topics start with that hold the application's events and snapshots. */
  public static final String JOURNAL = "__journal";

  /**
   * The transaction coordinators' journal. It has {@code memory} durability, and all in it is
   * forced but the decisions of transactions on {@code memory} topics.
   */
  public static final String TRANSACTIONS = "__transactions";

  private static final Pattern FOLDER =
      Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}-[0-9]{1,9}");

  /** Whether only the keeper of the application's entities may write to it. */
  public boolean isJournal() {
    return topic.startsWith(JOURNAL);
  }

  public boolean isInternal() {
    return TopicNames.internal(topic);
  }

  /** The name of the storage folder that holds this partition's log. */
  public String folder() {
    return topicId + "-" + index;
  }

  /** The id of the topic that a {@link #folder} belongs to, unless the name is not of that form. */
  static Optional<UUID> topicOf(String folder) {
    return FOLDER.matcher(folder).matches()
        ? Optional.of(UUID.fromString(folder.substring(0, folder.lastIndexOf('-'))))
        : Optional.empty();
  }

  /** For a name that has a {@link #topicOf}. */
  static int indexOf(String folder) {
    return Integer.parseInt(folder.substring(folder.lastIndexOf('-') + 1));
  }

  @Override
  public String toString() {
    return topic + "-" + index;
  }
}
