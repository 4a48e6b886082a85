package dev.suvanto.mirror.copy;

import dev.suvanto.actors.catalog.InternalTopic;
import dev.suvanto.engine.access.Reserved;
import java.util.List;
import java.util.Map;

/**
 * What a mirror is to do. {@link dev.suvanto.mirror.Mirror} explains the parts.
 *
 * @param client may hold secrets, and so is left out of the text
 */
public record Order(
    String name,
    String from,
    List<String> topics,
    List<String> groups,
    Map<String, String> client,
    boolean skipDeleted,
    boolean once) {
  /** Pipelines and connectors keep offsets beside their groups, which mean nothing in a copy. */
  private static final String PIPELINE = "pipeline.";

  /** The group whose members are its instances. */
  public String group() {
    return groupOf(name);
  }

  public static String groupOf(String mirror) {
    return "mirror." + mirror;
  }

  /** The topic of its {@link Ledger}. */
  public InternalTopic ledger() {
    return new InternalTopic(
        "__" + group(), 1, Map.of("cleanup.policy", "compact", "segment.bytes", "16777216"));
  }

  Names chosenTopics() {
    return new Names(topics, topic -> topic.startsWith("__") || Reserved.isTopic(topic));
  }

  Names chosenGroups() {
    return new Names(groups, group -> group.startsWith(PIPELINE) || group.startsWith("sql."));
  }

  @Override
  public String toString() {
    return "Mirror '%s' of %s from %s".formatted(name, topics, from);
  }
}
