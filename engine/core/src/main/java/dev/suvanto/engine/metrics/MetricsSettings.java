package dev.suvanto.engine.metrics;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import java.time.Duration;

/** The settings under {@code suvanto.metrics}. */
record MetricsSettings(String name, Duration interval, Duration patience, int maxSeries) {
  static MetricsSettings of(Config config) {
    var own = config.getConfig("suvanto.metrics");
    var settings =
        new MetricsSettings(
            own.getString("name"),
            own.getDuration("interval"),
            own.getDuration("patience"),
            own.getInt("max-series"));
    if (settings.name.isBlank()
        || settings.interval.toMillis() < 1
        || settings.patience.toMillis() < 1
        || settings.maxSeries < 0) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "Under suvanto.metrics, name must not be blank, interval and patience must be at least 1 ms, and max-series must not be negative. They are '%s', %s, %s and %d."
              .formatted(settings.name, settings.interval, settings.patience, settings.maxSeries));
    }
    return settings;
  }
}
