package dev.suvanto.sql.capture;

import com.typesafe.config.Config;
import java.time.Duration;

/** The settings under {@code suvanto.sql.capture}, which {@code capture.conf} explains. */
record CaptureSettings(Duration checkInterval, Duration longestTransaction, long recentBytes) {
  /** What a transaction's time-out allows for its commit, on top of the time to fill it. */
  static final Duration COMMIT_MARGIN = Duration.ofMinutes(2);

  static CaptureSettings of(Config config) {
    var own = config.getConfig("suvanto.sql.capture");
    return new CaptureSettings(
        own.getDuration("check-interval"),
        own.getDuration("longest-transaction"),
        own.getBytes("recent-rows"));
  }
}
