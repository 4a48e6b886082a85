package dev.suvanto.actors.routing;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.network.Channel;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.NodeAddress;

/** How one exchange's letters leave. Thread-safe. */
record Post<Q, A>(
    Network network,
    Channel<Letter<Q, A>> channel,
    Catalog catalog,
    Protocol.Server<Q, A> server,
    RoutingSettings settings) {

  /** Gives the session that carries the letter, or {@link Channel#DROPPED}. */
  long send(NodeAddress to, long call, Letter.Body<Q, A> body) {
    return channel.send(to, new Letter<>(call, catalog.state().version(), body));
  }
}
