package dev.suvanto.actors.group;

import com.typesafe.config.Config;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.classic.ClassicLimits;
import java.time.Duration;

/**
 * The {@code suvanto.group} settings, which {@code group.conf} explains.
 *
 * <p>Time-outs are counted in heartbeats, but for a {@link Lease} in a cluster. When the whole JVM
 * has stood still, everyone's timer fires once, so the pause counts as one heartbeat however long
 * it was.
 */
record GroupSettings(
    Duration heartbeat, Duration sessionTimeout, Duration commitTimeout, ClassicLimits kafka) {
  private static final int MIN_SESSION_BEATS = 4;

  GroupSettings {
    if (heartbeat.toMillis() < 1
        || sessionTimeout.compareTo(heartbeat.multipliedBy(MIN_SESSION_BEATS)) < 0) {
      throw new Fault(
          Fault.Kind.INVALID,
          "suvanto.group.heartbeat-interval is %d ms and session-timeout is %d ms, which would evict healthy members. Use an interval of 1 ms or more, and a time-out of %d intervals or more."
              .formatted(heartbeat.toMillis(), sessionTimeout.toMillis(), MIN_SESSION_BEATS));
    }
  }

  static GroupSettings of(Config config) {
    var own = config.getConfig("suvanto.group");
    return new GroupSettings(
        own.getDuration("heartbeat-interval"),
        own.getDuration("session-timeout"),
        own.getDuration("commit-timeout"),
        ClassicLimits.of(own.getConfig("kafka")));
  }

  /** Whether this many heartbeats span the limit. */
  boolean spans(long beats, Duration limit) {
    return heartbeat.multipliedBy(beats).compareTo(limit) >= 0;
  }

  /** Long enough to outlast a failover, and over a heartbeat shorter than a session. */
  Duration lease() {
    return sessionTimeout.multipliedBy(7).dividedBy(10);
  }
}
