package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Message.Entry;
import dev.suvanto.actors.catalog.Message.Follow;
import dev.suvanto.actors.catalog.Message.Following;
import dev.suvanto.actors.catalog.Message.Hint;
import dev.suvanto.actors.catalog.Message.Seek;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Cancellable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the Raft leader and follows its entries, which is how every member sees the catalog, the
 * leader too. It costs a member no disk, and the leader one message for each entry.
 */
final class Uplink {
  /** How many addresses are asked at a time. A new leader also announces itself. */
  private static final int MAX_ASKED = 5;

  private static final long ASK_EVERY_MS = 250;

  private final Peers peers;
  private final Proposal.Id self;
  private final CatalogMachine view;
  private @Nullable NodeAddress leader;
  private Cancellable hold = () -> {};
  private int term;
  private boolean attached;
  private long attachments;
  private long nextAskMs = Long.MIN_VALUE;
  private int nextAsked;

  Uplink(Peers peers, Proposal.Id self, CatalogMachine view) {
    this.peers = peers;
    this.self = self;
    this.view = view;
  }

  /** The leader, once it has agreed to send its entries. */
  Optional<NodeAddress> leader() {
    return attached ? Optional.ofNullable(leader) : Optional.empty();
  }

  int term() {
    return term;
  }

  /** Rises whenever what was sent to a leader may have been lost. */
  long attachments() {
    return attachments;
  }

  void onHint(NodeAddress from, Hint hint) {
    if (!hint.leader().equals(Optional.of(from))) {
      lose(from);
    }
    if (hint.leader().isPresent() && (leader == null || hint.term() > term)) {
      follow(hint.leader().get(), hint.term());
    }
  }

  boolean awaits(NodeAddress from) {
    return !attached && from.equals(leader);
  }

  /** For an answer that it {@link #awaits}. */
  void attach(Following following) {
    attached = true;
    attachments++;
    following
        .image()
        .filter(image -> image.position() > view.image().position())
        .ifPresent(view::adopt);
  }

  void onEntry(NodeAddress from, Entry entry) {
    if (attached && from.equals(leader)) {
      long next = view.image().position() + 1;
      if (entry.position() == next) {
        view.apply(entry.bytes());
      } else if (entry.position() > next) {
        follow(from, term);
      }
    }
  }

  /** Gives that peer up, if it is the leader. */
  void lose(NodeAddress peer) {
    if (peer.equals(leader)) {
      leave();
    }
  }

  void leave() {
    hold.cancel();
    hold = () -> {};
    leader = null;
    attached = false;
  }

  void seekIfLost(long nowMs) {
    if (leader != null || nowMs < nextAskMs) {
      return;
    }
    nextAskMs = nowMs + ASK_EVERY_MS;
    var known = peers.known();
    var seek = new Seek();
    peers.send(peers.self(), seek);
    for (int left = Math.min(MAX_ASKED, known.size()); left > 0; left--) {
      nextAsked %= known.size();
      peers.send(known.get(nextAsked++), seek);
    }
  }

  private void follow(NodeAddress next, int nextTerm) {
    leave();
    if (peers.send(next, new Follow(self.proposer(), self.run(), view.image().position()))) {
      leader = next;
      term = nextTerm;
      hold = peers.hold(next);
    }
  }
}
