package dev.suvanto.actors.group;

import java.util.List;
import java.util.Optional;

/**
 * Where a task is.
 *
 * @param owner absent between one member's release and the next one's grant
 */
public record Placement(Optional<Host> owner, List<Host> standbys) {
  /** A member, by its node and the name that it gave. */
  public record Host(int nodeId, String memberName) {}
}
