package dev.suvanto.actors.network;

import com.typesafe.config.Config;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.LinkEvent.Cause;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Stage;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A {@link Network} over a {@link Transport}. A message goes to the transport on its sender's
 * thread, and to its receiver on the transport's, so the links add no hop between threads.
 */
final class Links implements Network, Transport.Listener {
  /** Past this many addresses, datagrams from further ones are ignored. */
  private static final int MAX_PEERS = 65_536;

  private static final Logger LOG = LoggerFactory.getLogger(Links.class);

  private record Opened<M>(Wire<M> wire, Receiver<M> receiver) {
    Runnable decode(NodeAddress from, List<byte[]> parts) {
      M message = wire.read(new Decoder(parts));
      return () -> receiver.receive(from, message);
    }
  }

  private enum Beat {
    DUE
  }

  private final Stage stage;
  private final Transport transport;
  private final LinkSettings settings;
  private final long life;
  private final Ref<Beat> heart;
  private final AtomicBoolean beatScheduled = new AtomicBoolean();
  private final Map<NodeAddress, Peer> peers = new ConcurrentHashMap<>();
  private final Map<Service, Opened<?>> services = new ConcurrentHashMap<>();
  private final List<Address<LinkEvent>> watchers = new CopyOnWriteArrayList<>();
  private volatile UUID cluster = Header.NO_CLUSTER;
  private volatile boolean started;
  private volatile boolean closed;

  Links(Stage stage, Transport transport, Config config) {
    this.stage = stage;
    this.transport = transport;
    settings = LinkSettings.of(config);
    life = stage.random().nextLong(1L << 62);
    heart = stage.spawn("links", Lane.ENGINE, self -> new Heart());
  }

  @Override
  public NodeAddress self() {
    return transport.self();
  }

  @Override
  public boolean hasFoundPeers() {
    return transport.hasFoundPeers();
  }

  @Override
  public List<NodeAddress> peers() {
    var linked = peers.keySet().stream().filter(this::isUp).sorted();
    return Stream.concat(transport.peers().stream(), linked)
        .filter(peer -> !peer.equals(self()))
        .distinct()
        .toList();
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // A golden test pins the positions.
  public <M> Channel<M> open(Service service, Wire<M> wire, Receiver<M> receiver) {
    if (services.putIfAbsent(service, new Opened<>(wire, receiver)) != null) {
      throw new IllegalStateException(service + " is open already");
    }
    return (to, message) -> {
      var out = new Encoder();
      wire.write(out, message);
      var parts = out.parts();
      long cost = 0;
      for (var part : parts) {
        cost += Outbox.cost(part.remaining());
      }
      if (cost > Channel.MAX_MESSAGE_BYTES) {
        throw new Fault(
            Fault.Kind.TOO_LARGE,
            "A message of %d bytes to node %s is over the limit of %d, and was not sent."
                .formatted(cost, to, Channel.MAX_MESSAGE_BYTES));
      }
      return peer(to).send(service.ordinal(), parts, cost);
    };
  }

  @Override
  public void start() {
    transport.start(this);
    started = true;
    peers.values().forEach(peer -> peer.change(Link::greet));
  }

  @Override
  public Cancellable watch(Address<LinkEvent> watcher) {
    watchers.add(watcher);
    peers.values().forEach(peer -> peer.introduceTo(watcher));
    return () -> watchers.remove(watcher);
  }

  @Override
  public Cancellable hold(NodeAddress address) {
    var peer = peer(address);
    var released = new AtomicBoolean();
    peer.change(Link::hold);
    return () -> {
      if (!released.getAndSet(true)) {
        peer.change(Link::release);
      }
    };
  }

  @Override
  public boolean isUp(NodeAddress address) {
    var peer = peers.get(address);
    return peer != null && peer.isUp();
  }

  @Override
  public void belongTo(UUID clusterId) {
    cluster = clusterId;
  }

  @Override
  public void close() {
    closed = true;
    for (var peer : peers.values()) {
      peer.change(link -> link.end(Cause.CLOSED, "this node is stopping"));
    }
    started = false;
  }

  @Override
  public void received(NodeAddress from, ByteBuffer datagram) {
    if (!closed
        && datagram.remaining() >= 2
        && (peers.size() < MAX_PEERS || peers.containsKey(from))) {
      var peer = peer(from);
      peer.changeAndTell(link -> peer.admit(datagram));
    }
  }

  @Override
  public void lost(NodeAddress address, String why) {
    var peer = peers.get(address);
    if (peer != null) {
      peer.changeAndTell(link -> link.suspect(why));
    }
  }

  private Peer peer(NodeAddress address) {
    return peers.computeIfAbsent(address, Peer::new);
  }

  /** One timer serves all links, and runs only while one of them is in use. */
  private final class Heart implements Actor<Beat> {
    @Override
    public void receive(Beat beat) {
      beatScheduled.set(false);
      if (!closed) {
        peers.values().forEach(peer -> peer.changeAndTell(Link::onHeartbeat));
      }
    }

    @Override
    public void stopped() {
      closed = true;
      started = false;
      transport.stop();
    }
  }

  /** Guards one {@link Link}, and passes on its news in order and outside the lock. */
  private final class Peer implements Link.Effects {
    private final NodeAddress address;
    private final Link link;
    private final Queue<Runnable> news = new ArrayDeque<>();
    private boolean telling;

    /** Messages of this session or an earlier one follow one that could not be read. */
    private long brokenSession;

    Peer(NodeAddress address) {
      this.address = address;
      link = new Link(address, settings, transport.maxDatagramBytes(), life, this);
    }

    synchronized boolean isUp() {
      return link.isUp();
    }

    synchronized long send(int service, List<ByteBuffer> parts, long costBytes) {
      long session = closed ? Channel.DROPPED : link.send(service, parts, costBytes);
      tellLater();
      return session;
    }

    synchronized void change(Consumer<Link> step) {
      step.accept(link);
      tellLater();
    }

    void changeAndTell(Consumer<Link> step) {
      boolean mine;
      synchronized (this) {
        step.accept(link);
        mine = afterChange();
      }
      if (mine) {
        tell();
      }
    }

    synchronized void introduceTo(Address<LinkEvent> watcher) {
      if (link.isUp()) {
        news.add(() -> watcher.tell(new LinkEvent.Up(address)));
        tellLater();
      }
    }

    private void tellLater() {
      if (afterChange()) {
        stage.executor(Lane.ENGINE).execute(this::tell);
      }
    }

    /** Keeps the heart beating, and says whether it falls to the caller to pass on the news. */
    private boolean afterChange() {
      if (link.needsBeats() && !beatScheduled.get() && !beatScheduled.getAndSet(true)) {
        stage.clock().schedule(settings.heartbeat(), () -> heart.tell(Beat.DUE));
      }
      boolean mine = !telling && !news.isEmpty();
      telling |= mine;
      return mine;
    }

    private void tell() {
      for (var next = nextNews(); next != null; next = nextNews()) {
        try {
          next.run();
        } catch (RuntimeException e) {
          // Passed to the stage, which logs it, or fails the simulation.
          stage
              .executor(Lane.ENGINE)
              .execute(
                  () -> {
                    throw e;
                  });
        }
      }
    }

    private synchronized @Nullable Runnable nextNews() {
      telling = !news.isEmpty();
      return news.poll();
    }

    /** Checks version and cluster, and hands the rest to the link. */
    void admit(ByteBuffer datagram) {
      int version = Byte.toUnsignedInt(datagram.get(datagram.position()));
      boolean refusal = datagram.get(datagram.position() + 1) == 0;
      if (version != Header.VERSION) {
        refuse(
            refusal,
            Cause.INCOMPATIBLE,
            "it speaks version %d of the protocol between nodes, and this node version %d; run the same release on both"
                .formatted(version, Header.VERSION));
        return;
      }
      try {
        var header = Header.read(datagram);
        var ours = cluster;
        var theirs = header.cluster();
        if (!theirs.equals(ours)
            && !theirs.equals(Header.NO_CLUSTER)
            && !ours.equals(Header.NO_CLUSTER)) {
          refuse(
              refusal,
              Cause.FOREIGN,
              "it belongs to cluster %s, and this node to cluster %s; check the seeds and the data directories"
                  .formatted(theirs, ours));
        } else if (!refusal) {
          link.onDatagram(header, datagram);
        }
      } catch (RuntimeException e) {
        link.end(Cause.RESET, "it sent a malformed datagram (" + e + ")");
      }
    }

    private void refuse(boolean refusal, Cause cause, String why) {
      if (!refusal) {
        transmit(List.of(Header.of(Header.Kind.REFUSAL, 0, cluster, 0, 0).toBytes()));
      }
      link.refuse(cause, why);
    }

    @Override
    public void transmit(List<ByteBuffer> pieces) {
      if (started) {
        transport.send(address, pieces);
      }
    }

    @Override
    public void announce(LinkEvent event) {
      if (event instanceof LinkEvent.Down down) {
        var cause = down.cause();
        if (cause == Cause.FOREIGN || cause == Cause.INCOMPATIBLE) {
          LOG.error("Node {} and node {} refuse each other: {}", self(), address, down.why());
        } else if (down.wasUp() && cause != Cause.IDLE && cause != Cause.CLOSED) {
          LOG.warn("Node {} lost its link to node {}: {}", self(), address, down.why());
        }
      }
      watchers.forEach(watcher -> news.add(() -> watcher.tell(event)));
    }

    @Override
    public void deliver(long session, Inbox.Message message) {
      news.add(() -> decode(session, message).run());
    }

    private Runnable decode(long session, Inbox.Message message) {
      var service = services.get(message.service());
      if (service == null || session <= brokenSession) {
        return () -> {};
      }
      try {
        return service.decode(address, message.parts());
      } catch (RuntimeException e) {
        brokenSession = session;
        var why =
            "it sent a message for %s that cannot be read (%s)".formatted(message.service(), e);
        return () -> endSession(session, why);
      }
    }

    private synchronized void endSession(long session, String why) {
      if (link.session() == session) {
        link.end(Cause.RESET, why);
      }
    }

    @Override
    public UUID cluster() {
      return cluster;
    }
  }
}
