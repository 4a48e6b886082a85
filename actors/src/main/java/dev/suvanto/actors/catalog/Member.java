package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Message.Dismiss;
import dev.suvanto.actors.catalog.Message.Entry;
import dev.suvanto.actors.catalog.Message.Follow;
import dev.suvanto.actors.catalog.Message.Following;
import dev.suvanto.actors.catalog.Message.Hint;
import dev.suvanto.actors.catalog.Message.Propose;
import dev.suvanto.actors.catalog.Message.Raft;
import dev.suvanto.actors.catalog.Message.Seek;
import dev.suvanto.actors.catalog.Message.Sync;
import dev.suvanto.actors.catalog.Message.Synced;
import dev.suvanto.actors.catalog.NodeChange.Register;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.NodeAddress;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node that has been admitted: it registers, follows the catalog, and in the end hands over. */
final class Member {
  private static final Logger LOG = LoggerFactory.getLogger(Member.class);

  private final Desk desk;
  private final Peers peers;
  private final Council council;
  private final MemberSettings settings;
  private final Proposal.Id self;
  private final UUID clusterIdIfFirst;
  private final CatalogMachine view = new CatalogMachine(this::onApplied);
  private final Uplink uplink;
  private final Proposer proposer;
  private Map<Integer, NodeInfo> nodesSeen = Map.of();
  private @Nullable NodeInfo registered;
  private long nextWarningMs;

  Member(
      Desk desk,
      Peers peers,
      Council council,
      MemberSettings settings,
      Proposal.Id self,
      UUID clusterIdIfFirst,
      long nowMs) {
    this.desk = desk;
    this.peers = peers;
    this.council = council;
    this.settings = settings;
    this.self = self;
    this.clusterIdIfFirst = clusterIdIfFirst;
    uplink = new Uplink(peers, self, view);
    proposer = new Proposer(desk, peers, uplink, self, settings.callTimeoutMs());
    nextWarningMs = nowMs + settings.callTimeoutMs();
  }

  /** Whether it needs to be advanced as time passes. */
  boolean busy() {
    return uplink.leader().isEmpty() || registered == null || proposer.busy() || council.busy();
  }

  /** Whether waiting any longer could still answer a call. */
  boolean hasCallsToFinish() {
    return registered != null
        && proposer.busy()
        && !peers.lacksMajority(desk.state, NodeInfo::voter);
  }

  /** Whether, having been marked as stopping, it can do no more for the others. */
  boolean hasHandedOver() {
    var state = desk.state;
    var node = state.node(self.proposer()).orElse(null);
    if (node == null || peers.lacksMajority(state, NodeInfo::voter)) {
      return true;
    }
    var leadership = council.leadership();
    boolean othersVote =
        state.nodes().stream()
            .anyMatch(other -> other.voter() && other.up() && other.keepsReplicas());
    boolean led =
        leadership == null && uplink.leader().filter(at -> !at.equals(peers.self())).isPresent();
    return !node.up() && (led || !othersVote) && !NodeRules.awaitsRelief(state, node.id());
  }

  void onMessage(NodeAddress from, Message message, long nowMs) throws IOException {
    var leadership = council.leadership();
    if (message instanceof Raft raft) {
      council.onRaft(from, raft.envelope());
    } else if (message instanceof Entry entry) {
      uplink.onEntry(from, entry);
    } else if (message instanceof Hint hint) {
      onHint(from, hint);
    } else if (message instanceof Following following) {
      onFollowing(from, following);
    } else if (message instanceof Synced synced) {
      proposer.onSynced(from, synced);
    } else if (message instanceof Dismiss dismiss) {
      council.onDismiss(dismiss.seat());
    } else if (leadership == null) {
      peers.send(
          from,
          council.hint(uplink.leader().filter(at -> !at.equals(peers.self())), uplink.term()));
    } else if (message instanceof Seek) {
      peers.send(from, council.hint(Optional.of(peers.self()), leadership.term()));
    } else if (!serve(leadership, from, message, nowMs)) {
      // Naming no leader makes the asker begin again. It would otherwise wait for ever.
      peers.send(from, council.hint(Optional.empty(), leadership.term()));
    }
  }

  void onLink(LinkEvent event, long nowMs) {
    if (event instanceof LinkEvent.Down) {
      uplink.lose(event.peer());
    }
    council.onLink(event);
    review(nowMs);
  }

  void review(long nowMs) {
    var leadership = council.leadership();
    if (leadership != null) {
      leadership.review(nowMs);
    }
  }

  /** Call it after every step. */
  void advance(long nowMs) throws IOException {
    uplink.seekIfLost(nowMs);
    desk.inTouch =
        uplink.leader().isPresent() && !peers.lacksMajority(view.state(), NodeInfo::voter);
    if (registered == null) {
      proposer.open(this::opening, nowMs);
      warnIfWaiting(nowMs);
    } else {
      remember(registered);
      if (!desk.started.isDone()) {
        desk.start(registered, view.state());
      }
      proposer.advance(nowMs);
    }
    council.advance(nowMs);
  }

  /** Every log has been forced and closed. */
  void recordCleanStop() throws IOException {
    if (registered != null) {
      council.record(council.standing().stoppedCleanly(registered.incarnation()));
    }
  }

  void onFailure(Throwable cause, long nowMs) {
    council.onFailure(cause, nowMs);
  }

  void stop() {
    uplink.leave();
    proposer.stop();
    council.close();
  }

  private static boolean serve(
      Leadership leadership, NodeAddress from, Message message, long nowMs) {
    if (message instanceof Follow follow && leadership.onFollow(from, follow)) {
      leadership.review(nowMs);
    } else if (message instanceof Propose propose && leadership.isFollowedBy(from)) {
      leadership.onPropose(propose);
    } else if (message instanceof Sync sync && leadership.isFollowedBy(from)) {
      leadership.onSync(from, sync);
    } else {
      return false;
    }
    return true;
  }

  private void onHint(NodeAddress from, Hint hint) {
    var own = council.standing().clusterId();
    if (own.isPresent() && hint.clusterId().isPresent() && !own.equals(hint.clusterId())) {
      uplink.lose(from);
      return;
    }
    if (own.equals(hint.clusterId())) {
      peers.learn(hint.identity(), from);
    }
    // A founder that has not yet registered can have no other leader than itself.
    if (own.isPresent() || !council.standing().clustered() || from.equals(peers.self())) {
      uplink.onHint(from, hint);
    }
  }

  private void onFollowing(NodeAddress from, Following following) throws IOException {
    if (!uplink.awaits(from)) {
      return;
    }
    if (!from.equals(peers.self())) {
      if (council
          .standing()
          .clusterId()
          .filter(own -> !own.equals(following.clusterId()))
          .isPresent()) {
        uplink.lose(from);
        return;
      }
      belongTo(following.clusterId());
    }
    uplink.attach(following);
    if (!proposer.hasProposed() && view.image().runOf(self.proposer()) >= self.run()) {
      throw CatalogFaults.outdated();
    }
    if (desk.started.isDone()) {
      desk.publish(view.state());
    }
    proposer.onImage(view.image());
  }

  private void belongTo(UUID clusterId) throws IOException {
    council.record(council.standing().in(Optional.of(clusterId)));
    peers.belongTo(clusterId);
  }

  private List<Change> opening() {
    var standing = council.standing();
    return desk.opening(
        new Register(
            self.proposer(),
            clusterIdIfFirst,
            standing.nodeId(),
            standing.cleanIncarnation(),
            Optional.of(peers.self()),
            settings.rack(),
            settings.stores()));
  }

  private void onApplied(Proposal.Id id, List<Outcome> outcomes, CatalogState after) {
    if (proposer.isOwn(id)) {
      proposer.onApplied(outcomes);
      if (registered == null) {
        desk.checkOpening(outcomes, after);
        registered = after.node(self.proposer()).orElseThrow();
      }
    } else if (desk.started.isDone()) {
      outcomes.forEach(outcome -> desk.publish(outcome.state()));
    }
  }

  /** Stores what a start needs, so that after a stop of all nodes they find each other again. */
  @SuppressWarnings("ReferenceEquality") // The map is the same object until a node changes.
  private void remember(NodeInfo own) throws IOException {
    var state = view.state();
    var before = nodesSeen;
    nodesSeen = state.nodesById();
    if (nodesSeen == before) {
      return;
    }
    var addresses = new TreeMap<UUID, NodeAddress>();
    for (var node : state.nodes()) {
      var address = node.address().orElse(null);
      var old = before.get(node.id());
      if (address != null && (node.stores() || node.voter())) {
        addresses.put(node.identity(), address);
        if (old == null || !old.address().equals(node.address())) {
          peers.learn(node.identity(), address);
        }
      }
    }
    for (var old : before.values()) {
      if (!nodesSeen.containsKey(old.id())) {
        peers.forget(old.identity());
        if (old.id() == own.id()) {
          LOG.error(
              "Node {} has been removed from its cluster, and can do nothing more. Stop it, and start it with an empty directory to join again.",
              own.id());
        }
      }
    }
    peers.belongTo(state.clusterId());
    council.record(council.standing().in(Optional.of(state.clusterId())).as(own.id(), addresses));
  }

  private void warnIfWaiting(long nowMs) {
    if (nowMs >= nextWarningMs) {
      nextWarningMs = nowMs + settings.callTimeoutMs();
      LOG.warn(
          "This node has not started, as it has found no leader of the catalog among {}. {}",
          peers.known(),
          council.standing().clustered()
              ? "Start a majority of its cluster's voters."
              : "Check the seeds. A new cluster is founded by starting one node, once, with suvanto.cluster.found (--found).");
    }
  }
}
