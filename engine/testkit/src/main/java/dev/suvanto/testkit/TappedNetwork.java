package dev.suvanto.testkit;

import dev.suvanto.actors.network.Channel;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.network.Receiver;
import dev.suvanto.actors.network.Service;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** A node's network that also shows each message that arrives to an onlooker. */
record TappedNetwork(Network network, Consumer<Object> onlooker) implements Network {
  @Override
  public <M> Channel<M> open(Service service, Wire<M> wire, Receiver<M> receiver) {
    return network.open(
        service,
        wire,
        (from, message) -> {
          onlooker.accept(message);
          receiver.receive(from, message);
        });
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
