package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Change.RegisterShape;
import dev.suvanto.actors.catalog.Change.TakeProducerIds;
import dev.suvanto.actors.catalog.Message.Propose;
import dev.suvanto.actors.catalog.Message.Sync;
import dev.suvanto.actors.catalog.Message.Synced;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.NodeAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a member's calls to the leader, one proposal at a time, and sends it again until it is seen
 * applied. That is safe, since a proposal takes effect once, and never after a later one.
 */
final class Proposer {
  private static final long RESEND_AFTER_MS = 500;

  /** A question to the leader that has not been answered. */
  private final class Errand {
    final Message message;
    final long deadlineMs;
    long sentIn;
    long resendMs;

    Errand(Message message, long deadlineMs) {
      this.message = message;
      this.deadlineMs = deadlineMs;
    }

    void pursue(long nowMs) {
      var leader = uplink.leader();
      if (leader.isPresent() && (sentIn != uplink.attachments() || nowMs >= resendMs)) {
        sentIn = uplink.attachments();
        resendMs = nowMs + RESEND_AFTER_MS;
        peers.send(leader.get(), message);
      }
    }
  }

  private final Desk desk;
  private final Peers peers;
  private final Uplink uplink;
  private final long timeoutMs;
  private final List<Call<?>> proposed = new ArrayList<>();
  private Proposal.Id lastId;
  private @Nullable Errand proposal;
  private @Nullable Errand sync;
  private @Nullable CompletableFuture<Void> syncing;
  private long syncs;
  private long refuseWaitingMs = Long.MAX_VALUE;

  Proposer(Desk desk, Peers peers, Uplink uplink, Proposal.Id first, long timeoutMs) {
    this.desk = desk;
    this.peers = peers;
    this.uplink = uplink;
    this.timeoutMs = timeoutMs;
    lastId = first;
  }

  /** Whether a call waits for a leader or an answer. */
  boolean busy() {
    return proposal != null || sync != null || desk.calls.peek() != null;
  }

  boolean hasProposed() {
    return lastId.sequence() > 0;
  }

  boolean isOwn(Proposal.Id id) {
    return proposal != null && id.equals(lastId);
  }

  /** Pursues the registration, which has no deadline. */
  void open(Supplier<List<Change>> opening, long nowMs) {
    if (proposal == null && uplink.leader().isPresent()) {
      propose(opening.get(), Long.MAX_VALUE);
    }
    if (proposal != null) {
      proposal.pursue(nowMs);
    }
  }

  /** For a node that has started. */
  void advance(long nowMs) {
    if (proposal != null && nowMs >= proposal.deadlineMs) {
      abandon(CatalogFaults.unconfirmed(timeoutMs));
    }
    if (proposal == null) {
      takeCalls(nowMs);
    }
    if (desk.calls.peek() == null) {
      refuseWaitingMs = Long.MAX_VALUE;
    } else if (nowMs >= refuseWaitingMs) {
      refuseWaitingMs = Long.MAX_VALUE;
      desk.calls.failAll(CatalogFaults.noMajority(timeoutMs));
    } else {
      refuseWaitingMs = Math.min(refuseWaitingMs, nowMs + timeoutMs);
    }
    if (proposal != null) {
      proposal.pursue(nowMs);
    }
    pursueSync(nowMs);
  }

  /** For the proposal that {@link #isOwn}. */
  void onApplied(List<Outcome> outcomes) {
    proposal = null;
    refuseWaitingMs = Long.MAX_VALUE;
    for (int i = 0; i < proposed.size(); i++) {
      desk.publish(outcomes.get(i).state());
      proposed.get(i).finish(outcomes.get(i));
    }
    proposed.clear();
  }

  /** An image says that a proposal was applied, but not what came of it. */
  void onImage(CatalogMachine.Image image) {
    if (proposal != null && image.isPast(lastId)) {
      abandon(CatalogFaults.answerMissed());
    }
  }

  void onSynced(NodeAddress from, Synced synced) {
    if (syncing != null && synced.number() == syncs && uplink.leader().equals(Optional.of(from))) {
      endSync().complete(null);
    }
  }

  void stop() {
    abandon(CatalogFaults.stoppedMidway());
    if (syncing != null) {
      endSync().completeExceptionally(CatalogFaults.closed());
    }
  }

  private void takeCalls(long nowMs) {
    var changes = new ArrayList<Change>();
    int bytes = 0;
    for (var call = desk.calls.peek(); call != null; call = desk.calls.peek()) {
      var change = call.change();
      boolean local = needsNoLeader(change);
      if (changes.isEmpty() && local) {
        desk.calls.remove();
        call.finish(new Outcome(desk.state, null));
        continue;
      }
      if (uplink.leader().isEmpty()
          || !Proposal.hasRoom(changes.size(), bytes)
          || (!changes.isEmpty() && (local || change instanceof TakeProducerIds))) {
        break;
      }
      desk.calls.remove();
      proposed.add(call);
      changes.add(change);
      bytes += Proposal.sizeBytes(change);
    }
    if (!changes.isEmpty()) {
      propose(changes, nowMs + timeoutMs);
    }
  }

  /** This node's state may be behind, so only what can never change is answered from it. */
  private boolean needsNoLeader(Change change) {
    return change instanceof RegisterShape shape
        ? desk.state.shape(shape.hash()).equals(Optional.of(shape.description()))
        : change instanceof TakeProducerIds && !desk.producerIds.exhausted();
  }

  private void propose(List<Change> changes, long deadlineMs) {
    lastId = lastId.next();
    var bytes = new Proposal(lastId, changes).encode();
    proposal = new Errand(new Propose(bytes), deadlineMs);
  }

  private void abandon(Fault fault) {
    proposal = null;
    proposed.forEach(call -> call.fail(fault));
    proposed.clear();
  }

  private void pursueSync(long nowMs) {
    if (sync != null && nowMs >= sync.deadlineMs) {
      endSync().completeExceptionally(CatalogFaults.noMajority(timeoutMs));
    }
    if (sync == null) {
      syncing = desk.barrier.take();
      sync = syncing == null ? null : new Errand(new Sync(++syncs), nowMs + timeoutMs);
    }
    if (sync != null) {
      sync.pursue(nowMs);
    }
  }

  private CompletableFuture<Void> endSync() {
    var ended = Objects.requireNonNull(syncing);
    syncing = null;
    sync = null;
    return ended;
  }
}
