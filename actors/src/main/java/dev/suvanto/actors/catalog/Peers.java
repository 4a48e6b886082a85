package dev.suvanto.actors.catalog;

import dev.suvanto.actors.network.Channel;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;

/** One member's way to the others: where they are, and what it has heard of their links. */
final class Peers {
  private record Outage(LinkEvent.Down event, long sinceMs) {}

  private final Network network;
  private final Channel<Message> channel;
  private final Address<Command> own;
  private final Clock clock;
  private final Map<UUID, NodeAddress> addresses = new TreeMap<>();
  private final Map<NodeAddress, Outage> outages = new TreeMap<>();

  Peers(Network network, Channel<Message> channel, Address<Command> own, Clock clock) {
    this.network = network;
    this.channel = channel;
    this.own = own;
    this.clock = clock;
  }

  NodeAddress self() {
    return network.self();
  }

  /** Says whether the message set out. One for this node goes through its mailbox. */
  boolean send(NodeAddress to, Message message) {
    if (to.equals(self())) {
      own.tell(new Command.Received(to, message));
      return true;
    }
    return channel.send(to, message) != Channel.DROPPED;
  }

  void sendTo(UUID identity, Message message) {
    var address = addresses.get(identity);
    if (address != null) {
      send(address, message);
    }
  }

  Cancellable hold(NodeAddress peer) {
    return peer.equals(self()) ? () -> {} : network.hold(peer);
  }

  void belongTo(UUID clusterId) {
    network.belongTo(clusterId);
  }

  void learn(UUID identity, NodeAddress address) {
    addresses.put(identity, address);
  }

  void forget(UUID identity) {
    addresses.remove(identity);
  }

  boolean isAt(UUID identity, NodeAddress address) {
    return address.equals(addresses.get(identity));
  }

  /** The other processes that the network knows of, the seeds first. */
  List<NodeAddress> given() {
    return network.peers();
  }

  /** Until then, {@link #given} may lack a node that is there to be asked. */
  boolean areFound() {
    return network.hasFoundPeers();
  }

  /** Those, and every address at which a node has been seen. */
  List<NodeAddress> known() {
    var known = new LinkedHashSet<>(network.peers());
    known.addAll(addresses.values());
    known.remove(self());
    return List.copyOf(known);
  }

  void heard(LinkEvent event) {
    if (event instanceof LinkEvent.Down down && isFailure(down)) {
      outages.put(down.peer(), new Outage(down, clock.monotonicMs()));
    } else {
      outages.remove(event.peer());
    }
  }

  /** Why the link is down, if it failed and has not been up since. */
  Optional<LinkEvent.Down> outage(NodeAddress peer) {
    return Optional.ofNullable(outages.get(peer)).map(Outage::event);
  }

  /** A link that nobody used is not tried again, so only a fresh failure says much. */
  boolean failedWithin(NodeAddress peer, long ms) {
    var outage = outages.get(peer);
    return outage != null && clock.monotonicMs() - outage.sinceMs <= ms;
  }

  /** Whether the links to so many voters are down that this node can be part of no majority. */
  boolean lacksMajority(CatalogState state, Predicate<NodeInfo> votes) {
    var voters = state.nodes().stream().filter(votes).toList();
    long lost =
        voters.stream().filter(node -> node.address().flatMap(this::outage).isPresent()).count();
    return lost > 0 && 2 * lost >= voters.size();
  }

  static boolean isFailure(LinkEvent.Down down) {
    return down.cause() != LinkEvent.Cause.IDLE && down.cause() != LinkEvent.Cause.RESET;
  }
}
