package dev.suvanto.sql.connector;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import java.time.Duration;

/** See {@code sql.conf}. */
public record SqlSettings(
    Duration firstWait, Duration longestWait, Duration patience, Duration checkInterval) {

  public static SqlSettings of(Config whole) {
    return new SqlSettings(
        positive(whole, "first-wait"),
        positive(whole, "longest-wait"),
        positive(whole, "patience"),
        positive(whole, "check-interval"));
  }

  private static Duration positive(Config whole, String name) {
    var duration = whole.getDuration("suvanto.sql." + name);
    if (duration.toMillis() < 1) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "The setting suvanto.sql.%s must be at least 1 ms.".formatted(name));
    }
    return duration;
  }
}
