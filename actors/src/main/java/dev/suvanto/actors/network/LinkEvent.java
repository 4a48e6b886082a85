package dev.suvanto.actors.network;

/** A change in the link to a peer. */
public sealed interface LinkEvent {
  NodeAddress peer();

  /** Messages pass both ways. */
  record Up(NodeAddress peer) implements LinkEvent {}

  /**
   * A session has ended, or could not be begun.
   *
   * @param session as {@link Channel#send} returned it; later sessions have larger numbers
   * @param wasUp false if nothing that the session was given has left this node
   * @param why a clause for people, such as "it was silent for 1500 ms"
   */
  record Down(NodeAddress peer, long session, boolean wasUp, Cause cause, String why)
      implements LinkEvent {}

  /** Why a link is down. */
  enum Cause {
    /** The peer is dead, paused or cut off in either direction. */
    SILENT,
    /** Either side gave the session up, or restarted. If the peer lives, an Up follows at once. */
    RESET,
    /** Neither side used or held the link. The next message makes it again. */
    IDLE,
    /** The peer belongs to another cluster. */
    FOREIGN,
    /** The peer speaks another version of the protocol. */
    INCOMPATIBLE,
    /** The peer, or this node, is stopping. */
    CLOSED
  }
}
