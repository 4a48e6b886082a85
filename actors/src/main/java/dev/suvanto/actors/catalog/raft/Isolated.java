package dev.suvanto.actors.catalog.raft;

import io.microraft.RaftEndpoint;
import io.microraft.model.message.RaftMessage;
import io.microraft.transport.Transport;

/** The transport of a group of one. */
final class Isolated implements Transport {
  @Override
  public void send(RaftEndpoint target, RaftMessage message) {
    throw new IllegalStateException("A lone voter has no way to reach " + target);
  }

  @Override
  public boolean isReachable(RaftEndpoint endpoint) {
    return false;
  }
}
