package dev.suvanto.engine.table;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.suvanto.persistence.batch.Batch;
import java.time.Duration;

/** See {@code suvanto/table.conf}. */
record TableSettings(
    int fetchBytes,
    int fetchesInFlight,
    Duration waitTimeout,
    int maxWaiting,
    long subscriberBufferBytes) {

  static TableSettings of(Config root) {
    var config = root.getConfig("suvanto.table");
    return new TableSettings(
        (int) Math.min(positive(config, "fetch-size"), Batch.MAX_BYTES),
        Math.toIntExact(positive(config, "fetches-in-flight")),
        config.getDuration("wait-timeout"),
        Math.toIntExact(positive(config, "max-waiting")),
        positive(config, "subscriber-buffer"));
  }

  private static long positive(Config config, String name) {
    long value = config.getBytes(name);
    if (value < 1) {
      throw new ConfigException.BadValue("suvanto.table." + name, "It must be at least 1.");
    }
    return value;
  }
}
