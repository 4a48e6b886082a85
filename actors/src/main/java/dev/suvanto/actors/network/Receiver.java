package dev.suvanto.actors.network;

/**
 * Takes a channel's messages, on any thread, and must not block. The messages and {@link
 * LinkEvent}s of one peer come one at a time, in the order in which they happened.
 */
@FunctionalInterface
public interface Receiver<M> {
  void receive(NodeAddress from, M message);
}
