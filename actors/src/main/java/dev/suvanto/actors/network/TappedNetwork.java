package dev.suvanto.actors.network;

import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import java.util.List;
import java.util.UUID;

/** For simulations: a node's network whose messages arrive through a {@link Tap}. */
public record TappedNetwork(Network network, Tap tap) implements Network {
  /** Sees each message that arrives, and lets it through, now or later, by running its delivery. */
  @FunctionalInterface
  public interface Tap {
    void arrived(Object message, Runnable delivery);
  }

  @Override
  public <M> Channel<M> open(Service service, Wire<M> wire, Receiver<M> receiver) {
    return network.open(
        service,
        wire,
        (from, message) -> tap.arrived(message, () -> receiver.receive(from, message)));
  }

  @Override
  public NodeAddress self() {
    return network.self();
  }

  @Override
  public List<NodeAddress> peers() {
    return network.peers();
  }

  @Override
  public boolean hasFoundPeers() {
    return network.hasFoundPeers();
  }

  @Override
  public void start() {
    network.start();
  }

  @Override
  public Cancellable watch(Address<LinkEvent> watcher) {
    return network.watch(watcher);
  }

  @Override
  public Cancellable hold(NodeAddress peer) {
    return network.hold(peer);
  }

  @Override
  public boolean isUp(NodeAddress peer) {
    return network.isUp(peer);
  }

  @Override
  public void belongTo(UUID clusterId) {
    network.belongTo(clusterId);
  }

  @Override
  public void close() {
    network.close();
  }
}
