package dev.suvanto.engine.producer;

import dev.suvanto.actors.fault.Fault;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * When one partition's batches are tried again, and when that is given up. Guarded by its {@link
 * PartitionWriter}'s lock.
 *
 * <p>The first retry is immediate, since the router holds a batch back until a leader is known, and
 * a partition does so while it recovers. So a failover costs no pause of its own.
 */
final class Retries {
  /** The pause that never ends. */
  static final long NO_MORE = Long.MAX_VALUE;

  private static final long FIRST_PAUSE_MS = 10;
  private static final long MAX_PAUSE_MS = 250;

  private final long leaderWaitMs;
  private int unanswered;
  private long pauseMs;
  private OptionalLong turnedAwaySinceMs = OptionalLong.empty();
  private @Nullable Fault last;
  private boolean exhausted;

  Retries(long leaderWaitMs) {
    this.leaderWaitMs = leaderWaitMs;
  }

  static boolean mayHelp(Fault fault) {
    return fault.kind() == Fault.Kind.NOT_LEADER
        || fault.kind() == Fault.Kind.UNAVAILABLE
        || fault.isGap()
        || fault.kind() == Fault.Kind.OUTCOME_UNKNOWN;
  }

  /** Whether a try has failed, and none has succeeded since. */
  boolean underWay() {
    return last != null;
  }

  void sent() {
    unanswered++;
  }

  /** Gives the pause before the next try. */
  long failed(Fault fault, boolean turnedAway, long sentMs, long nowMs) {
    last = fault;
    if (turnedAway) {
      long sinceMs = turnedAwaySinceMs.orElse(sentMs);
      turnedAwaySinceMs = OptionalLong.of(sinceMs);
      exhausted = nowMs - sinceMs >= leaderWaitMs;
    } else {
      turnedAwaySinceMs = OptionalLong.empty();
    }
    long thisPauseMs = pauseMs;
    pauseMs = Math.min(Math.max(2 * pauseMs, FIRST_PAUSE_MS), MAX_PAUSE_MS);
    return exhausted ? NO_MORE : thisPauseMs;
  }

  /** Counts an answer. Gives the fault to fail with, if it was the last and no try is to follow. */
  @Nullable Fault answered() {
    unanswered--;
    return exhausted && unanswered == 0 ? last : null;
  }

  /** The batches have been settled, one way or the other. */
  void reset() {
    pauseMs = 0;
    turnedAwaySinceMs = OptionalLong.empty();
    last = null;
    exhausted = false;
  }

  /** A sentence on why nothing is acknowledged. */
  String lastTrouble() {
    return last == null ? "Check its disk." : String.valueOf(last.getMessage());
  }
}
