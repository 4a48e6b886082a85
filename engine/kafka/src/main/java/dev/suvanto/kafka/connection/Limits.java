package dev.suvanto.kafka.connection;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.suvanto.actors.stage.MemoryShare;

/** The limits under {@code suvanto.kafka}. */
public record Limits(
    int threads,
    int maxConnections,
    long idleNanos,
    long transferNanos,
    long signInNanos,
    int maxRequestBytes,
    int maxListLength,
    int maxRequestFields,
    int maxUnpackedBytes,
    int maxFetchBytes,
    long requestMemoryBytes,
    long replyMemoryBytes) {
  private static final String PATH = "suvanto.kafka.";
  private static final int MAX_SIZE = 1 << 30;
  private static final int HEAP_DIVISOR = 16;

  public static Limits of(Config config) {
    return new Limits(
        config.getString(PATH + "threads").equals("auto")
            ? Math.max(1, Runtime.getRuntime().availableProcessors() / 2)
            : count(config, "threads"),
        count(config, "max-connections"),
        nanos(config, "idle-timeout"),
        nanos(config, "transfer-timeout"),
        nanos(config, "sign-in-timeout"),
        size(config, "max-request-size"),
        count(config, "max-list-length"),
        count(config, "max-request-fields"),
        size(config, "max-unpacked-size"),
        size(config, "max-fetch-size"),
        memory(config, "request-memory"),
        memory(config, "reply-memory"));
  }

  private static int count(Config config, String name) {
    return (int) positive(name, config.getInt(PATH + name));
  }

  private static long nanos(Config config, String name) {
    return positive(name, config.getDuration(PATH + name).toNanos());
  }

  private static long memory(Config config, String name) {
    return positive(name, MemoryShare.bytes(config, PATH + name, HEAP_DIVISOR));
  }

  private static int size(Config config, String name) {
    long bytes = positive(name, config.getBytes(PATH + name));
    if (bytes > MAX_SIZE) {
      throw new ConfigException.BadValue(PATH + name, "it must be at most 1 GiB");
    }
    return (int) bytes;
  }

  private static long positive(String name, long value) {
    if (value < 1) {
      throw new ConfigException.BadValue(PATH + name, "it must be above 0");
    }
    return value;
  }
}
