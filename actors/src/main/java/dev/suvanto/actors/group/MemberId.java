package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.NodeSession;

/** One stay of one member in a group. A member that rejoins has a new id. */
record MemberId(NodeSession session, long number) {
  @Override
  public String toString() {
    return session.nodeId() + "-" + session.incarnation() + "-" + number;
  }
}
