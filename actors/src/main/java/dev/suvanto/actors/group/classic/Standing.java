package dev.suvanto.actors.group.classic;

import java.util.List;

/**
 * What a coordinator's desk must know of a group to answer its heartbeats and time it.
 *
 * @param awaited whether some member has yet to join, or to sync, within its rebalance time-out
 */
public record Standing(int generation, Phase phase, boolean awaited, List<ClassicMember> members) {
  public static final Standing GONE = new Standing(0, Phase.EMPTY, false, List.of());

  boolean isJoining() {
    return phase == Phase.PREPARING_REBALANCE;
  }

  /** What a member of this generation is told to its heartbeat. */
  static ClassicError beatIn(Phase phase) {
    return phase == Phase.PREPARING_REBALANCE
        ? ClassicError.REBALANCE_IN_PROGRESS
        : ClassicError.NONE;
  }
}
