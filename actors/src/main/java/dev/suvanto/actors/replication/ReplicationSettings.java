package dev.suvanto.actors.replication;

import com.typesafe.config.Config;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;

/** The {@code suvanto.replication} settings, which {@code replication.conf} explains. */
public record ReplicationSettings(long maxLagMs, long windowBytes, long catchUpBytesPerSecond) {
  public static ReplicationSettings from(Config config) {
    var settings =
        new ReplicationSettings(
            config.getDuration("suvanto.replication.max-lag").toMillis(),
            config.getBytes("suvanto.replication.window"),
            config.getBytes("suvanto.replication.catch-up-rate"));
    if (settings.maxLagMs <= 0 || settings.windowBytes <= 0) {
      throw new Fault(
          Kind.INVALID,
          "suvanto.replication.max-lag and suvanto.replication.window must be above zero, or no follower could stay in sync.");
    }
    return settings;
  }
}
