package dev.suvanto.actors.replication;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.Channel;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.slf4j.LoggerFactory;

/**
 * All replication between this node and one peer. What the partitions have to say at about the same
 * time travels in one packet. Thread-safe.
 */
public final class Link {
  private static final int PACKET_BYTES = 1 << 20;

  private final NodeAddress peer;
  private final Network network;
  private final Channel<List<Message>> channel;
  private final Executor executor;
  private final Window inSync;
  private final Window catchUp;
  private final Map<Long, Address<Message.OfStream>> streams = new ConcurrentHashMap<>();
  private final Set<Address<LinkEvent>> users = new LinkedHashSet<>();
  private final Queue<Message> outbox = new ArrayDeque<>();
  private Cancellable hold = Cancellable.NOTHING;
  private boolean sending;
  private volatile boolean down;

  Link(
      NodeAddress peer,
      Network network,
      Channel<List<Message>> channel,
      Executor executor,
      long windowBytes) {
    this.peer = peer;
    this.network = network;
    this.channel = channel;
    this.executor = executor;
    inSync = new Window(windowBytes);
    catchUp = new Window(Math.max(1, windowBytes / 4));
  }

  /** Whether the peer is known to be out of reach. */
  public boolean isDown() {
    return down;
  }

  /** Keeps the link, and tells of its changes. No stream outlives a {@link LinkEvent.Down}. */
  public synchronized Cancellable use(Address<LinkEvent> user) {
    if (users.isEmpty()) {
      hold = network.hold(peer);
    }
    users.add(user);
    return () -> leave(user);
  }

  /** Passes on what the peer says about a stream, until cancelled. */
  public Cancellable listen(long stream, Address<Message.OfStream> listener) {
    streams.put(stream, listener);
    return () -> streams.remove(stream);
  }

  public void send(Message message) {
    synchronized (outbox) {
      outbox.add(message);
      if (sending) {
        return;
      }
      sending = true;
    }
    executor.execute(this::sendOutbox);
  }

  Window window(boolean catchingUp) {
    return catchingUp ? catchUp : inSync;
  }

  void receive(Message.OfStream message) {
    var listener = streams.get(message.stream());
    if (listener != null) {
      listener.tell(message);
    } else if (!(message instanceof Message.End)) {
      send(new Message.End(message.stream()));
    }
  }

  synchronized void changed(LinkEvent event) {
    down = event instanceof LinkEvent.Down ended && ended.cause() != LinkEvent.Cause.IDLE;
    users.forEach(user -> user.tell(event));
  }

  private synchronized void leave(Address<LinkEvent> user) {
    if (users.remove(user) && users.isEmpty()) {
      hold.cancel();
    }
  }

  private void sendOutbox() {
    for (var packet = nextPacket(); !packet.isEmpty(); packet = nextPacket()) {
      try {
        channel.send(peer, packet);
      } catch (Fault tooLarge) {
        LoggerFactory.getLogger(Link.class).error("Cannot replicate to {}", peer, tooLarge);
        packet.forEach(this::giveUp);
      }
    }
  }

  /** A stream may not go on past a message that was not sent. */
  private void giveUp(Message unsent) {
    if (unsent instanceof Message.OfStream part) {
      var end = new Message.End(part.stream());
      receive(end);
      channel.send(peer, List.of(end));
    }
  }

  /** A large message goes alone. An empty packet ends the sender's turn. */
  private List<Message> nextPacket() {
    var packet = new ArrayList<Message>();
    synchronized (outbox) {
      long bytes = 0;
      while (!outbox.isEmpty()) {
        bytes += MessageWire.weigh(outbox.element());
        if (bytes > PACKET_BYTES && !packet.isEmpty()) {
          break;
        }
        packet.add(outbox.remove());
      }
      sending = !packet.isEmpty();
    }
    return packet;
  }
}
