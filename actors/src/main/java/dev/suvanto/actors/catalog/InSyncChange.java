package dev.suvanto.actors.catalog;

import java.util.List;
import java.util.UUID;

/**
 * A leader's wish for a new in-sync set, which holds only while both epochs are the present ones.
 *
 * @param inSync the whole new set, with the leader. One that joins must be up, in the incarnation
 *     in which the leader saw it catch up. If empty, the set stays, and has forced all that the log
 *     held at the start of this partition epoch
 */
public record InSyncChange(
    UUID topicId, int index, int leaderEpoch, int partitionEpoch, List<NodeSession> inSync) {
  public InSyncChange {
    inSync = List.copyOf(inSync);
  }
}
