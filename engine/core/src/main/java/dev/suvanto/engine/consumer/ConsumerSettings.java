package dev.suvanto.engine.consumer;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import dev.suvanto.actors.stage.MemoryShare;
import java.time.Duration;

/** See {@code consumer.conf}. */
record ConsumerSettings(
    long bufferBytes,
    long totalBufferBytes,
    int fetchBytes,
    Duration checkInterval,
    Duration commitInterval,
    Duration processingDeadline,
    int maxBatchEntries,
    int maxUnfinishedEntries,
    int lookAhead,
    Duration streamGrace) {

  static ConsumerSettings of(Config whole) {
    var config = whole.getConfig("suvanto.consumer");
    return new ConsumerSettings(
        bytes(config, "buffer-size"),
        positive("total-buffer-size", MemoryShare.bytes(config, "total-buffer-size", 8)),
        (int) Math.min(bytes(config, "fetch-size"), Integer.MAX_VALUE),
        duration(config, "check-interval"),
        duration(config, "commit-interval"),
        duration(config, "processing-deadline"),
        count(config, "max-batch-entries"),
        count(config, "max-unfinished-entries"),
        count(config, "look-ahead"),
        duration(config, "stream-grace"));
  }

  private static long bytes(Config config, String name) {
    return positive(name, config.getBytes(name));
  }

  private static int count(Config config, String name) {
    return (int) positive(name, config.getInt(name));
  }

  private static Duration duration(Config config, String name) {
    return Duration.ofMillis(positive(name, config.getDuration(name).toMillis()));
  }

  private static long positive(String name, long value) {
    if (value <= 0) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "The setting suvanto.consumer.%s must be above zero, but is %d.".formatted(name, value));
    }
    return value;
  }
}
