package dev.suvanto.actors.network;

import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import java.util.List;
import java.util.UUID;

/**
 * One node's links to the others. Thread-safe, and never blocks. A link is made when either side
 * first sends or holds, and is kept, or tried again, while either side does. It ends with its
 * stage.
 */
public interface Network {
  NodeAddress self();

  /** The other processes that might be nodes: the seeds, then those found since. It changes. */
  List<NodeAddress> peers();

  /**
   * Whether the first search for {@link #peers} is over. With seeds there is none. Without, it ends
   * when this process has joined its Pekko Cluster and heard from every reachable member.
   */
  boolean hasFoundPeers();

  /** Opens a service, once, before {@link #start}. */
  <M> Channel<M> open(Service service, Wire<M> wire, Receiver<M> receiver);

  /** Begins to make and accept links. What was sent before has waited for this. */
  void start();

  /** Tells of the links that are up now, then of each change. It does not itself make any link. */
  Cancellable watch(Address<LinkEvent> watcher);

  /**
   * Makes the link to a peer and keeps it, however idle, until cancelled. Unless the link is up or
   * known to be down, watchers will hear an Up, or a Down once the time-out has passed.
   */
  Cancellable hold(NodeAddress peer);

  /** Whether the link is up at this moment. */
  boolean isUp(NodeAddress peer);

  /** From now on, nodes of any other cluster are refused. Nodes of none are still let in. */
  void belongTo(UUID clusterId);

  /** Ends every link, and tells the peers, so that they need not wait for the time-out. */
  void close();
}
