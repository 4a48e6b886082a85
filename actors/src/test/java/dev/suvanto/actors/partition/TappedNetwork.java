package dev.suvanto.actors.partition;

import dev.suvanto.actors.network.Channel;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.network.Receiver;
import dev.suvanto.actors.network.Service;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A network whose replication packets can be counted, and held back as a slow link would. */
final class TappedNetwork implements Network {
  private final Network network;
  private final List<Runnable> held = new ArrayList<>();
  private boolean holding;
  private int packets;

  TappedNetwork(Network network) {
    this.network = network;
  }

  /** Nothing more arrives at this node, while the link stays up. */
  void hold() {
    holding = true;
  }

  void release() {
    holding = false;
    held.forEach(Runnable::run);
    held.clear();
  }

  /** How many have come for this node. */
  int packets() {
    return packets;
  }

  @Override
  public <M> Channel<M> open(Service service, Wire<M> wire, Receiver<M> receiver) {
    return network.open(
        service,
        wire,
        (from, packet) -> {
          packets++;
          if (holding) {
            held.add(() -> receiver.receive(from, packet));
          } else {
            receiver.receive(from, packet);
          }
        });
  }

  @Override
  public NodeAddress self() {
    return network.self();
  }

  @Override
  public boolean hasFoundPeers() {
    return network.hasFoundPeers();
  }

  @Override
  public List<NodeAddress> peers() {
    return network.peers();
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
