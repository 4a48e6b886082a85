package dev.suvanto.mirror.copy;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import dev.suvanto.engine.connector.Supervision.Waits;
import java.time.Duration;

/** See {@code mirror.conf}. */
public record MirrorSettings(
    Duration refreshInterval, Duration commitInterval, Duration requestTimeout, Waits waits) {
  public static MirrorSettings of(Config whole) {
    return new MirrorSettings(
        positive(whole, "refresh-interval"),
        positive(whole, "commit-interval"),
        positive(whole, "request-timeout"),
        new Waits(
            positive(whole, "first-wait"),
            positive(whole, "longest-wait"),
            positive(whole, "patience")));
  }

  private static Duration positive(Config whole, String name) {
    var duration = whole.getDuration("suvanto.mirror." + name);
    if (duration.toMillis() < 1) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "The setting suvanto.mirror.%s must be at least 1 ms.".formatted(name));
    }
    return duration;
  }
}
