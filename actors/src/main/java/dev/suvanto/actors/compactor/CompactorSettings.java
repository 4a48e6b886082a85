package dev.suvanto.actors.compactor;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.suvanto.actors.stage.MemoryShare;
import java.time.Duration;

/** What {@code compactor.conf} explains. */
record CompactorSettings(
    int jobs,
    int keyMemoryBytes,
    long maxBytesPerSecond,
    Duration maxWait,
    Duration minBackoff,
    Duration maxBackoff) {
  private static final String PREFIX = "suvanto.compactor.";
  private static final int MAX_JOBS = 64;
  private static final int HEAP_DIVISOR = 16;
  private static final int MAX_KEY_MEMORY_BYTES = 1 << 30;

  static CompactorSettings from(Config config) {
    return new CompactorSettings(
        (int) within("jobs", config.getLong(PREFIX + "jobs"), 1, MAX_JOBS),
        (int)
            within(
                "key-memory",
                Math.min(
                    MemoryShare.bytes(config, PREFIX + "key-memory", HEAP_DIVISOR),
                    MAX_KEY_MEMORY_BYTES),
                1,
                MAX_KEY_MEMORY_BYTES),
        config.getBytes(PREFIX + "max-bytes-per-second"),
        positive(config, "max-wait"),
        positive(config, "min-backoff"),
        positive(config, "max-backoff"));
  }

  private static Duration positive(Config config, String name) {
    var duration = config.getDuration(PREFIX + name);
    if (duration.toMillis() < 1) {
      throw new ConfigException.BadValue(PREFIX + name, "it must be at least 1ms");
    }
    return duration;
  }

  private static long within(String name, long value, long least, long most) {
    if (value < least || value > most) {
      throw new ConfigException.BadValue(
          PREFIX + name, "it is %s, but must be from %s to %s".formatted(value, least, most));
    }
    return value;
  }
}
