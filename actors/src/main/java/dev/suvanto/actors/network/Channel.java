package dev.suvanto.actors.network;

/**
 * Sends one service's messages. Thread-safe; it never blocks, and never calls back on the sender's
 * thread.
 *
 * <p>Between an {@link LinkEvent.Up} and the next {@link LinkEvent.Down}, messages to a peer arrive
 * in order, once and with no gap. A Down may lose any suffix of them. Bulk on one channel does not
 * hold up another.
 */
public interface Channel<M> {
  int MAX_MESSAGE_BYTES = 64 << 20;

  /** What {@link #send} returns for a message that it has dropped. */
  long DROPPED = 0;

  /**
   * Sends a message, first making the link if there is none. It is dropped if the link is down:
   * from a Down, other than an idle one, until the next Up or until the link falls out of use.
   *
   * @return the session that carries it, as a later Down will name it, or {@link #DROPPED}
   * @throws dev.suvanto.actors.fault.Fault TOO_LARGE past {@link #MAX_MESSAGE_BYTES}
   */
  long send(NodeAddress to, M message);
}
