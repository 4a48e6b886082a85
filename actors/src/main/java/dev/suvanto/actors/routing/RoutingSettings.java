package dev.suvanto.actors.routing;

import com.typesafe.config.Config;
import java.time.Duration;

/** The {@code suvanto.routing} settings, which {@code routing.conf} explains. */
public record RoutingSettings(Duration leaderWait, long windowBytes, int maxOpenRequests) {
  public static RoutingSettings of(Config config) {
    var own = config.getConfig("suvanto.routing");
    return new RoutingSettings(
        own.getDuration("leader-wait"), own.getBytes("window"), own.getInt("max-open-requests"));
  }
}
