package dev.suvanto.actors.replication;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.network.Channel;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.network.Service;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Stage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** One node's end of the replication channel. Thread-safe. */
public final class Links {
  /** Takes the messages that belong to no stream yet. It must not block. */
  public interface Door {
    void invited(PartitionId partition);

    void followed(Link link, Message.Follow follow);
  }

  private final Network network;
  private final Channel<List<Message>> channel;
  private final Executor executor;
  private final long windowBytes;
  private final Door door;
  private final Map<NodeAddress, Link> links = new ConcurrentHashMap<>();

  /** The network must not have been started. */
  public Links(Network network, Stage stage, ReplicationSettings settings, Door door) {
    this.network = network;
    this.door = door;
    executor = stage.executor(Lane.ENGINE);
    windowBytes = settings.windowBytes();
    channel = network.open(Service.REPLICATION, new MessageWire(), this::receive);
    network.watch(event -> to(event.peer()).changed(event));
  }

  public Link to(NodeAddress peer) {
    return links.computeIfAbsent(
        peer, absent -> new Link(peer, network, channel, executor, windowBytes));
  }

  private void receive(NodeAddress from, List<Message> packet) {
    var link = to(from);
    for (var message : packet) {
      if (message instanceof Message.OfStream part) {
        link.receive(part);
      } else if (message instanceof Message.Follow follow) {
        door.followed(link, follow);
      } else if (message instanceof Message.Invite invite) {
        door.invited(invite.partition());
      }
    }
  }
}
