package dev.suvanto.actors.cold;

import java.util.Optional;

/**
 * One node's cold storage at one moment. The counts are since the node started.
 *
 * @param coldBytes of this node's replicas, whether they lead or follow
 * @param failures of moves and deletions
 * @param trouble why the cold directory cannot be read, or the last move or deletion failed
 */
public record ColdStatus(
    long coldBytes, long movedBytes, long movedSegments, long failures, Optional<String> trouble) {}
