package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.NodeSession;

/** One stay of one member in a group. A member that rejoins has a new id. */
record MemberId(NodeSession session, long number) {
  /** Stands for a member that has yet to join. Real stays count from 1. */
  static final MemberId NOBODY = new MemberId(new NodeSession(0, 0), 0);

  @Override
  public String toString() {
    return session.nodeId() + "-" + session.incarnation() + "-" + number;
  }
}
