package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Message.Dismiss;
import dev.suvanto.actors.catalog.Message.Entry;
import dev.suvanto.actors.catalog.Message.Follow;
import dev.suvanto.actors.catalog.Message.Following;
import dev.suvanto.actors.catalog.Message.Hint;
import dev.suvanto.actors.catalog.Message.Propose;
import dev.suvanto.actors.catalog.Message.Sync;
import dev.suvanto.actors.catalog.Message.Synced;
import dev.suvanto.actors.catalog.NodeChange.Mark;
import dev.suvanto.actors.catalog.NodeInfo.State;
import dev.suvanto.actors.catalog.raft.Members;
import dev.suvanto.actors.catalog.raft.Seat;
import dev.suvanto.actors.catalog.raft.Voter;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Cancellable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One term of this node as the Raft leader. It takes the members' proposals, sends each of them
 * every entry, and does what the {@link Controller} and the {@link Electorate} decide.
 */
final class Leadership {
  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

  /** Proposes for the controller. Its runs are the terms. */
  private static final UUID CONTROLLER = new UUID(0, 0);

  /** Well below MicroRaft's 5,000 pending entries, at which a leader can stall for good. */
  private static final int MAX_PENDING = 1_000;

  private final Voter voter;
  private final Backlog backlog;
  private final Peers peers;
  private final MemberSettings settings;
  private final Hint announcement;
  private final Controller controller;
  private final Map<NodeAddress, Follow> followers = new TreeMap<>();
  private final Map<NodeAddress, Cancellable> holds = new TreeMap<>();
  private final Set<Proposal.Id> pending = new HashSet<>();
  private Proposal.Id lastId;
  private boolean changingSeats;
  private boolean resigned;
  private List<Seat> heirs = List.of();

  Leadership(
      Voter voter, Backlog backlog, Peers peers, MemberSettings settings, Hint announcement) {
    this.voter = voter;
    this.backlog = backlog;
    this.peers = peers;
    this.settings = settings;
    this.announcement = announcement;
    controller = new Controller(settings);
    lastId = new Proposal.Id(CONTROLLER, announcement.term(), 0);
    peers.send(peers.self(), announcement);
  }

  int term() {
    return announcement.term();
  }

  /** Says whether it was taken on. The founder must be the first to register. */
  boolean onFollow(NodeAddress from, Follow follow) {
    var image = backlog.image();
    if (image.state().nodes().isEmpty() && !from.equals(peers.self())) {
      return false;
    }
    followers.put(from, follow);
    var missed = backlog.after(follow.position());
    var whole = missed.isPresent() ? Optional.<CatalogMachine.Image>empty() : Optional.of(image);
    peers.send(from, new Following(image.state().clusterId(), whole));
    missed.ifPresent(entries -> entries.forEach(entry -> peers.send(from, entry)));
    return true;
  }

  boolean isFollowedBy(NodeAddress peer) {
    return followers.containsKey(peer);
  }

  /** What is dropped here is sent again by its proposer. */
  void onPropose(Propose propose) {
    byte[] bytes = propose.bytes();
    if (heirs.isEmpty() && pending.size() < MAX_PENDING) {
      // An entry that cannot be read would stop every voter, so it must fail here.
      submit(Proposal.decode(bytes).id(), bytes);
    }
  }

  void onSync(NodeAddress from, Sync sync) {
    var asker = followers.get(from);
    voter
        .confirmLead()
        .thenRun(
            () -> {
              if (Objects.equals(asker, followers.get(from))) {
                peers.send(from, new Synced(sync.number()));
              }
            });
  }

  void onApplied(Entry entry) {
    followers.keySet().forEach(follower -> peers.send(follower, entry));
  }

  void onLink(LinkEvent event) {
    if (event instanceof LinkEvent.Down) {
      followers.remove(event.peer());
    } else if (holds.containsKey(event.peer())) {
      peers.send(event.peer(), announcement);
    }
  }

  /** Looks at every node. Call it often, and at once when a link or a follower has changed. */
  void review(long nowMs) {
    var state = backlog.image().state();
    holdLinks(state);
    controller.observe(state, this::presenceOf, nowMs);
    var members = voter.members();
    var voters = members.voters().stream().map(Seat::identity).toList();
    // A leader that is cut off itself would blame all the others.
    if (state.nodes().isEmpty()
        || peers.lacksMajority(state, node -> voters.contains(node.identity()))) {
      heirs = List.of();
      return;
    }
    var step =
        Electorate.next(
            state, members, announcement.identity(), voter::hasCaughtUp, controller::isGone);
    heirs = heirsIfDue(state, members, step);
    if (heirs.isEmpty() && !pending.contains(lastId)) {
      var changes = controller.decide(state, voters);
      if (!changes.isEmpty()) {
        changes.forEach(change -> report(state, change));
        lastId = lastId.next();
        submit(lastId, new Proposal(lastId, changes).encode());
      }
    }
    if (heirs.isEmpty() && !changingSeats && !voter.isChangingMembers()) {
      step.ifPresent(this::take);
    }
  }

  void resignIfReady() {
    if (heirs.isEmpty() || resigned || !pending.isEmpty() || voter.isChangingMembers()) {
      return;
    }
    var heir = heirs.stream().filter(voter::couldSucceed).findFirst();
    if (heir.isPresent()) {
      resigned = true;
      voter.resignTo(heir.get()).whenComplete((done, failure) -> resigned = false);
    }
  }

  /** Tells the followers to look elsewhere. */
  void end(Hint farewell) {
    followers.keySet().forEach(follower -> peers.send(follower, farewell));
    followers.clear();
    holds.values().forEach(Cancellable::cancel);
  }

  private List<Seat> heirsIfDue(
      CatalogState state, Members members, Optional<Electorate.Step> step) {
    var self = announcement.identity();
    boolean stopping = state.node(self).filter(node -> node.state() == State.STOPPING).isPresent();
    boolean unseated = step.filter(next -> next.kind() == Electorate.Kind.RESIGN).isPresent();
    if (!stopping && !unseated) {
      return List.of();
    }
    return members.voters().stream()
        .filter(seat -> !seat.identity().equals(self))
        .filter(seat -> state.node(seat.identity()).filter(this::canLead).isPresent())
        // One that lags would keep every proposal waiting.
        .filter(seat -> heirs.contains(seat) || voter.hasCaughtUp(seat))
        .toList();
  }

  private boolean canLead(NodeInfo node) {
    return node.up() && node.keepsReplicas() && presenceOf(node) == Controller.Presence.FOLLOWING;
  }

  private void take(Electorate.Step step) {
    var seat = step.seat();
    CompletionStage<?> change =
        switch (step.kind()) {
          case ADD_LEARNER -> voter.addLearner(seat);
          case PROMOTE -> voter.promote(seat);
          case REMOVE ->
              voter.remove(seat).thenRun(() -> peers.sendTo(seat.identity(), new Dismiss(seat)));
          case RESIGN -> CompletableFuture.completedStage(seat);
        };
    changingSeats = true;
    change.whenComplete((done, failure) -> changingSeats = false);
  }

  private void submit(Proposal.Id id, byte[] bytes) {
    if (pending.add(id)) {
      voter.propose(bytes).whenComplete((done, failure) -> pending.remove(id));
    }
  }

  private Controller.Presence presenceOf(NodeInfo node) {
    var address = node.address().orElse(null);
    if (address == null) {
      return Controller.Presence.FAILED;
    }
    var follow = followers.get(address);
    if (follow != null
        && follow.identity().equals(node.identity())
        && follow.run() == backlog.image().runOf(node.identity())) {
      return Controller.Presence.FOLLOWING;
    }
    return peers.failedWithin(address, settings.graceMs())
        ? Controller.Presence.FAILED
        : Controller.Presence.UNHEARD;
  }

  /** Only a link that is held has heartbeats, and so can be seen to fail. */
  private void holdLinks(CatalogState state) {
    var wanted = new TreeSet<NodeAddress>();
    state.nodes().forEach(node -> node.address().ifPresent(wanted::add));
    wanted.remove(peers.self());
    for (var address : List.copyOf(holds.keySet())) {
      if (!wanted.remove(address)) {
        Objects.requireNonNull(holds.remove(address)).cancel();
      }
    }
    for (var address : wanted) {
      holds.put(address, peers.hold(address));
      peers.send(address, announcement);
    }
  }

  private static void report(CatalogState state, Change change) {
    if (change instanceof Mark mark) {
      var node = state.node(mark.session().nodeId()).orElseThrow();
      var address = node.address().map(NodeAddress::toString).orElse("no address");
      if (mark.to() == State.UP) {
        LOG.info("Node {} at {} is reachable again", node.id(), address);
      } else if (node.up()) {
        LOG.warn(
            "Node {} at {} is unreachable, so others take over what it led", node.id(), address);
      }
    }
  }
}
