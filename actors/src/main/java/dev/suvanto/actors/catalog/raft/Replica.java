package dev.suvanto.actors.catalog.raft;

/** The state that the log's entries build. Equal entries must give equal states on every node. */
public interface Replica {
  void apply(byte[] entry);

  byte[] snapshot();

  void restore(byte[] snapshot);
}
