package dev.suvanto.actors.network;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.pekko.actor.AbstractActorWithTimers;
import org.apache.pekko.actor.ActorIdentity;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.Identify;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.UniqueAddress;

/**
 * Takes in what Pekko delivers, and finds out which members run Suvanto. It asks them with Pekko's
 * own {@link Identify}, which a member without Suvanto answers quietly.
 */
final class Porter extends AbstractActorWithTimers {
  private static final Duration ASK_AGAIN = Duration.ofSeconds(1);

  private enum Timer {
    ASK
  }

  private final Cluster cluster;
  private final Transport.Listener listener;
  private final Set<NodeAddress> withSuvanto;
  private final Map<NodeAddress, ActorRef> lastHeard;
  private final Set<UniqueAddress> members = new HashSet<>();
  private final Map<NodeAddress, Long> lastHeardUid = new HashMap<>();
  private final Runnable onAllAsked;
  private final Set<NodeAddress> unanswered = new HashSet<>();
  private boolean knowsMembers;

  /** {@code onAllAsked} is run when it has joined, and no reachable member owes a first answer. */
  Porter(
      Cluster cluster,
      Transport.Listener listener,
      Set<NodeAddress> withSuvanto,
      Map<NodeAddress, ActorRef> lastHeard,
      Runnable onAllAsked) {
    this.onAllAsked = onAllAsked;
    this.cluster = cluster;
    this.listener = listener;
    this.withSuvanto = withSuvanto;
    this.lastHeard = lastHeard;
  }

  @Override
  public void preStart() {
    cluster.subscribe(
        getSelf(),
        ClusterEvent.initialStateAsEvents(),
        ClusterEvent.MemberEvent.class,
        ClusterEvent.UnreachableMember.class);
  }

  @Override
  public void postStop() {
    cluster.unsubscribe(getSelf());
  }

  @Override
  public Receive createReceive() {
    return receiveBuilder()
        .match(Datagram.class, this::onDatagram)
        .match(ClusterEvent.MemberRemoved.class, event -> onRemoved(event.member()))
        .match(ClusterEvent.MemberEvent.class, event -> onMember(event.member()))
        .match(ClusterEvent.UnreachableMember.class, event -> onUnreachable(event.member()))
        .match(ClusterEvent.CurrentClusterState.class, state -> onMembersKnown())
        .match(ActorIdentity.class, this::onIdentity)
        .matchEquals(Timer.ASK, timer -> askStrangers())
        .build();
  }

  private void onDatagram(Datagram datagram) {
    var from = nodeAt(getSender().path().address());
    lastHeard.put(from, getSender());
    lastHeardUid.put(from, datagram.senderUid());
    listener.received(from, datagram.pieces().whole());
  }

  private void onMember(Member member) {
    if (members.add(member.uniqueAddress())) {
      var node = nodeAt(member.address());
      if (!withSuvanto.contains(node)) {
        unanswered.add(node);
      }
      ask(member.uniqueAddress());
      if (member.uniqueAddress().equals(cluster.selfUniqueAddress())) {
        // It arrives behind the events for all who were members before this one.
        cluster.sendCurrentClusterState(getSelf());
      }
    }
  }

  private void onMembersKnown() {
    knowsMembers = true;
    stopAwaiting(nodeAt(cluster.selfAddress()));
  }

  private void stopAwaiting(NodeAddress node) {
    unanswered.remove(node);
    if (knowsMembers && unanswered.isEmpty()) {
      onAllAsked.run();
    }
  }

  private void onRemoved(Member member) {
    members.remove(member.uniqueAddress());
    withSuvanto.remove(nodeAt(member.address()));
    stopAwaiting(nodeAt(member.address()));
    // Its successor may be a member already.
    askStrangers();
  }

  /** Pekko's verdict on an earlier life at the same address says nothing about this one. */
  private void onUnreachable(Member member) {
    var node = nodeAt(member.address());
    stopAwaiting(node);
    if (lastHeardUid.remove(node, member.uniqueAddress().longUid())) {
      listener.lost(node, "Pekko Cluster finds it unreachable");
    }
  }

  private void onIdentity(ActorIdentity identity) {
    identity.getActorRef().ifPresent(porter -> withSuvanto.add(nodeAt(porter.path().address())));
    stopAwaiting(NodeAddress.parse((String) identity.correlationId()));
  }

  private void askStrangers() {
    members.forEach(this::ask);
  }

  /** A member may start Suvanto at any time, so the question is repeated until it has. */
  private void ask(UniqueAddress member) {
    if (!withSuvanto.contains(nodeAt(member.address()))) {
      var porter = getContext().actorSelection(PekkoTransport.porterPath(member.address()));
      porter.tell(new Identify(nodeAt(member.address()).toString()), getSelf());
      getTimers().startSingleTimer(Timer.ASK, Timer.ASK, ASK_AGAIN);
    }
  }

  private NodeAddress nodeAt(Address address) {
    return PekkoTransport.nodeAt(address.hasLocalScope() ? cluster.selfAddress() : address);
  }
}
