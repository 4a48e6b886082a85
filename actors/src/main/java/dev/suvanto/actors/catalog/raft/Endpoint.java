package dev.suvanto.actors.catalog.raft;

import io.microraft.RaftEndpoint;
import java.util.UUID;

/** A member of the Raft group, known by the identity of its data directory. */
record Endpoint(UUID identity) implements RaftEndpoint {
  @Override
  public Object getId() {
    return identity;
  }
}
