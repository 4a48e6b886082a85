package dev.suvanto.actors.group;

import dev.suvanto.actors.stage.Clock;
import java.util.Optional;

/**
 * How long a member may go on working. It runs from when the member <em>sent</em> the last
 * heartbeat that was confirmed, and is shorter than a session, so it ends before any coordinator
 * can give the partitions away. Thread-safe.
 *
 * <p>In a cluster it goes by the clock, since a coordinator elsewhere counts on while this JVM is
 * paused. On a lone node both stand still together, so it counts heartbeats, as its coordinator
 * does.
 */
final class Lease {
  private final GroupSettings settings;
  private final Optional<Clock> clock;
  private long beats;
  private long untilMs;
  private boolean over = true;

  Lease(GroupSettings settings, Optional<Clock> clock) {
    this.settings = settings;
    this.clock = clock;
  }

  synchronized void beat() {
    beats++;
  }

  synchronized long nowMs() {
    return clock.isPresent() ? clock.get().monotonicMs() : beats * settings.heartbeat().toMillis();
  }

  synchronized void begin() {
    over = false;
    untilMs = nowMs() + settings.lease().toMillis();
  }

  synchronized void confirmed(long sentMs) {
    untilMs = Math.max(untilMs, sentMs + settings.lease().toMillis());
  }

  /** Once false, it stays so until the next {@link #begin}. */
  synchronized boolean holds() {
    over |= nowMs() >= untilMs;
    return !over;
  }
}
