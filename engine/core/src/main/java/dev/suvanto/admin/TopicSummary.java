package dev.suvanto.admin;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * What a topic is, apart from its records.
 *
 * @param id new each time that a topic is created, even under an earlier name
 * @param settings every setting, sorted by name
 * @param overrides those of them that were stated
 */
public record TopicSummary(
    String name,
    UUID id,
    int partitionCount,
    Map<String, String> settings,
    Map<String, String> overrides) {

  public TopicSummary {
    settings = Collections.unmodifiableMap(new TreeMap<>(settings));
    overrides = Collections.unmodifiableMap(new TreeMap<>(overrides));
  }
}
