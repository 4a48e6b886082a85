package dev.suvanto.actors.partition;

import dev.suvanto.actors.network.TappedNetwork;
import java.util.ArrayList;
import java.util.List;

/**
 * Counts the replication packets that come for a node, and holds them back as a slow link would.
 */
final class Inbound implements TappedNetwork.Tap {
  private final List<Runnable> held = new ArrayList<>();
  private boolean holding;
  private int packets;

  /** Nothing more arrives at this node, while the link stays up. */
  void hold() {
    holding = true;
  }

  void release() {
    holding = false;
    held.forEach(Runnable::run);
    held.clear();
  }

  int packets() {
    return packets;
  }

  @Override
  public void arrived(Object packet, Runnable delivery) {
    packets++;
    if (holding) {
      held.add(delivery);
    } else {
      delivery.run();
    }
  }
}
