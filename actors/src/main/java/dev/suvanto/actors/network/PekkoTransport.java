package dev.suvanto.actors.network;

import dev.suvanto.actors.fault.Fault;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.cluster.Cluster;
import org.jspecify.annotations.Nullable;

/**
 * Datagrams over Artery. They go to an address, not to a member or to one life of an actor, so a
 * process that restarts is heard at once, whatever Pekko Cluster still thinks of its predecessor.
 */
final class PekkoTransport implements Transport {
  private static final String ACTOR_NAME = "suvanto-links";

  /** Room for Artery's header, which holds two actor paths. */
  private static final int ENVELOPE_BYTES = 1 << 10;

  private final ExtendedActorSystem system;
  private final Cluster cluster;
  private final NodeAddress self;
  private final long uid;
  private final List<NodeAddress> seeds;
  private final int maxDatagramBytes;
  private final Set<NodeAddress> members = new ConcurrentSkipListSet<>();
  private final Map<NodeAddress, ActorRef> lastHeard = new ConcurrentHashMap<>();
  private volatile boolean allAsked;
  private volatile @Nullable ActorRef porter;

  PekkoTransport(ExtendedActorSystem system, List<NodeAddress> seeds) {
    var artery = system.settings().config().getConfig("pekko.remote.artery");
    if (!artery.getBoolean("enabled")) {
      throw new Fault(
          Fault.Kind.INVALID,
          "Suvanto cannot join a cluster that uses classic remoting. Turn pekko.remote.artery.enabled on.");
    }
    this.system = system;
    this.seeds = seeds;
    cluster = Cluster.get(system);
    self = nodeAt(cluster.selfAddress());
    uid = cluster.selfUniqueAddress().longUid();
    maxDatagramBytes = (int) (artery.getBytes("advanced.maximum-frame-size") / 2) - ENVELOPE_BYTES;
  }

  static NodeAddress nodeAt(Address address) {
    return new NodeAddress(address.getHost().orElseThrow(), address.getPort().orElseThrow());
  }

  /** Where the {@link Porter} of an ActorSystem is, if it runs Suvanto. */
  static String porterPath(Address system) {
    return system + "/system/" + ACTOR_NAME;
  }

  @Override
  public NodeAddress self() {
    return self;
  }

  @Override
  public boolean hasFoundPeers() {
    return !seeds.isEmpty() || allAsked;
  }

  @Override
  public List<NodeAddress> peers() {
    return Stream.concat(seeds.stream(), members.stream()).toList();
  }

  @Override
  public int maxDatagramBytes() {
    return maxDatagramBytes;
  }

  @Override
  public void start(Listener listener) {
    var props =
        Props.create(
            Porter.class,
            () -> new Porter(cluster, listener, members, lastHeard, () -> allAsked = true));
    porter = system.systemActorOf(props.withDispatcher("suvanto.dispatchers.engine"), ACTOR_NAME);
  }

  /**
   * A greeting goes by a selection, which finds any life of the peer. The rest goes to the porter
   * that was last heard, which saves two copies. A reference made from the bare path must not serve
   * for either: if it arrives before the porter exists, Artery's compression ties it to dead
   * letters for good.
   */
  @Override
  public void send(NodeAddress to, List<ByteBuffer> pieces) {
    var datagram = new Datagram(uid, new Pieces(pieces));
    var heard = lastHeard.get(to);
    if (heard == null || Header.isGreeting(pieces.get(0))) {
      var protocol = cluster.selfAddress().protocol();
      var address = new Address(protocol, system.name(), to.host(), to.port());
      system.actorSelection(porterPath(address)).tell(datagram, porter);
    } else {
      heard.tell(datagram, porter);
    }
  }

  @Override
  public void stop() {
    var started = porter;
    if (started != null) {
      system.stop(started);
    }
  }
}
