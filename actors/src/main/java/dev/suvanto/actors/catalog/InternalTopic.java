package dev.suvanto.actors.catalog;

import java.util.Map;

/** A topic that the engine needs, made at a start or on first use. */
public record InternalTopic(String name, int partitions, Map<String, String> settings) {
  public InternalTopic {
    if (!TopicNames.internal(name)) {
      throw new IllegalArgumentException("An internal topic's name starts with '__': " + name);
    }
    settings = Map.copyOf(settings);
  }
}
