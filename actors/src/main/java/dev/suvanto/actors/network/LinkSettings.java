package dev.suvanto.actors.network;

import com.typesafe.config.Config;
import dev.suvanto.actors.fault.Fault;
import java.time.Duration;

/** The settings under {@code suvanto.cluster.link}, with times counted in heartbeats. */
record LinkSettings(
    Duration heartbeat, long silentBeats, long idleBeats, int windowBytes, long queueBytes) {
  private static final String PATH = "suvanto.cluster.link";
  private static final int MIN_WINDOW_BYTES = 64 << 10;
  private static final int MAX_WINDOW_BYTES = 64 << 20;

  static LinkSettings of(Config root) {
    var config = root.getConfig(PATH);
    long beatMs = config.getDuration("heartbeat").toMillis();
    long timeoutMs = config.getDuration("timeout").toMillis();
    long idleMs = config.getDuration("idle-timeout").toMillis();
    long window = config.getBytes("window");
    long queue = config.getBytes("queue");
    require(beatMs >= 1, "heartbeat", "at least 1 ms");
    require(timeoutMs >= 3 * beatMs, "timeout", "at least three heartbeats");
    require(idleMs >= 2 * timeoutMs, "idle-timeout", "at least twice the timeout");
    require(window >= MIN_WINDOW_BYTES && window <= MAX_WINDOW_BYTES, "window", "from 64k to 64m");
    require(queue >= Channel.MAX_MESSAGE_BYTES, "queue", "at least 64m, the largest message");
    return new LinkSettings(
        Duration.ofMillis(beatMs), timeoutMs / beatMs, idleMs / beatMs, (int) window, queue);
  }

  private static void require(boolean holds, String name, String rule) {
    if (!holds) {
      throw new Fault(Fault.Kind.INVALID, "%s.%s must be %s.".formatted(PATH, name, rule));
    }
  }
}
