package dev.suvanto.kafka.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;

/** How topics come about when a client leaves it to the broker. */
public record TopicDefaults(boolean autoCreate, int partitions) {
  private static final String PARTITIONS = "suvanto.kafka.default-partitions";

  public static TopicDefaults of(Config config) {
    if (config.getInt(PARTITIONS) < 1) {
      throw new ConfigException.BadValue(PARTITIONS, "it must be above 0");
    }
    return new TopicDefaults(
        config.getBoolean("suvanto.kafka.auto-create-topics"), config.getInt(PARTITIONS));
  }
}
