package dev.suvanto.actors.network;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * Carries datagrams, which it may lose, repeat or reorder, but not alter. Thread-safe; it never
 * blocks, and never calls its listener from within {@link #send}.
 */
interface Transport {
  /** Told on the engine's lane. */
  interface Listener {
    /** The buffer is big-endian, and the listener's to keep. */
    void received(NodeAddress from, ByteBuffer datagram);

    /** The transport has its own reason to think that the peer is gone. */
    void lost(NodeAddress peer, String why);
  }

  NodeAddress self();

  List<NodeAddress> peers();

  boolean hasFoundPeers();

  int maxDatagramBytes();

  void start(Listener listener);

  /** Sends the pieces as one datagram. It may read them later, and leaves their positions alone. */
  void send(NodeAddress to, List<ByteBuffer> pieces);

  void stop();
}
