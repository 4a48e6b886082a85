package dev.suvanto.streams.state.local;

import com.typesafe.config.Config;
import dev.suvanto.actors.stage.MemoryShare;
import java.time.Duration;

/** The settings under {@code suvanto.state}. */
record StateSettings(
    long cacheBytes,
    int fetchBytes,
    long snapshotAfterBytes,
    Duration snapshotInterval,
    Duration keepUnused) {
  private static final int HEAP_DIVISOR = 6;

  static StateSettings of(Config config) {
    var own = config.getConfig("suvanto.state");
    return new StateSettings(
        MemoryShare.bytes(own, "cache-size", HEAP_DIVISOR),
        Math.toIntExact(own.getBytes("fetch-size")),
        own.getBytes("snapshot-after"),
        own.getDuration("snapshot-interval"),
        own.getDuration("keep-unused"));
  }
}
