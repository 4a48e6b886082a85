package dev.suvanto.actors.cluster;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Downs a node that the catalog has held unreachable for long, just before the split-brain resolver
 * would act. Across a partial cut each side accuses the other, and the resolver, which cannot tell
 * who is right, would down both. The catalog's majority can tell.
 */
final class Referee {
  private final Catalog catalog;
  private final Clock clock;
  private final Duration patience;
  private final Consumer<NodeAddress> down;
  private final Map<NodeSession, Cancellable> counts = new HashMap<>();

  Referee(Catalog catalog, Clock clock, Duration patience, Consumer<NodeAddress> down) {
    this.catalog = catalog;
    this.clock = clock;
    this.patience = patience;
    this.down = down;
  }

  synchronized void follow(CatalogState state) {
    var returned = new HashSet<>(counts.keySet());
    for (var node : state.nodes()) {
      if (node.state() == NodeInfo.State.UNREACHABLE) {
        returned.remove(node.session());
        counts.computeIfAbsent(
            node.session(), session -> clock.schedule(patience, () -> confirm(node)));
      }
    }
    returned.forEach(session -> counts.remove(session).cancel());
  }

  /** This node may be the one that is cut off, with a catalog that is out of date. */
  private void confirm(NodeInfo node) {
    catalog.sync().thenRun(() -> decide(node));
  }

  private synchronized void decide(NodeInfo node) {
    if (counts.containsKey(node.session())) {
      node.address().ifPresent(down);
    }
  }
}
