package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Message.Dismiss;
import dev.suvanto.actors.catalog.Message.Entry;
import dev.suvanto.actors.catalog.Message.Footing;
import dev.suvanto.actors.catalog.Message.Hint;
import dev.suvanto.actors.catalog.Message.Raft;
import dev.suvanto.actors.catalog.raft.Envelope;
import dev.suvanto.actors.catalog.raft.RaftFiles;
import dev.suvanto.actors.catalog.raft.Seat;
import dev.suvanto.actors.catalog.raft.Standing;
import dev.suvanto.actors.catalog.raft.StoredLog;
import dev.suvanto.actors.catalog.raft.Voter;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A member's files and, while it has one, its seat in the Raft group. If the disk fails, the seat
 * is empty until the files can be recovered; the member goes on through the other voters meanwhile.
 */
final class Council {
  private static final Logger LOG = LoggerFactory.getLogger(Council.class);
  private static final long REOPEN_AFTER_MS = 2_000;

  private final Stage stage;
  private final Executor steps;
  private final Folder folder;
  private final long reservedBytes;
  private final MemberSettings settings;
  private final Peers peers;
  private final UUID identity;
  private Standing standing;
  private @Nullable RaftFiles files;
  private @Nullable Voter voter;
  private @Nullable Leadership leadership;
  private Backlog backlog = new Backlog(this::onApplied);
  private long reopenMs;

  Council(
      Stage stage,
      Executor steps,
      Folder folder,
      long reservedBytes,
      MemberSettings settings,
      Peers peers,
      RaftFiles files) {
    this.stage = stage;
    this.steps = steps;
    this.folder = folder;
    this.reservedBytes = reservedBytes;
    this.settings = settings;
    this.peers = peers;
    this.files = files;
    identity = files.identity();
    standing = files.standing();
  }

  Standing standing() {
    return standing;
  }

  /** Durable when it returns. After a failure it is stored once the files have been recovered. */
  void record(Standing next) throws IOException {
    if (!next.equals(standing)) {
      standing = next;
      if (files == null) {
        throw new IOException("the files are being recovered");
      }
      files.record(next);
    }
  }

  @Nullable Leadership leadership() {
    return leadership;
  }

  /** Whether it needs to be advanced as time passes. */
  boolean busy() {
    return files == null || leadership != null;
  }

  Hint hint(Optional<NodeAddress> leader, int term) {
    var footing = standing.clustered() ? Footing.MEMBER : Footing.NONE;
    return new Hint(identity, footing, standing.clusterId(), leader, term);
  }

  void onRaft(NodeAddress from, Envelope envelope) {
    if (files == null || !envelope.to().identity().equals(identity)) {
      return;
    }
    peers.learn(envelope.from().identity(), from);
    if (envelope.isFromLeader() && standing.clustered() && files.isOffered(envelope.to())) {
      stopVoting();
      files.sit(envelope.to(), envelope.founder());
      startVoting(files);
    }
    if (voter == null || !files.seat().equals(Optional.of(envelope.to()))) {
      return;
    }
    if (leadership != null && voter.members().isPast(envelope.from())) {
      peers.send(from, new Dismiss(envelope.from()));
    } else {
      voter.receive(envelope);
    }
  }

  void onDismiss(Seat seat) throws IOException {
    if (files != null && files.seat().equals(Optional.of(seat))) {
      stopVoting();
      files.vacate();
    }
  }

  void onLink(LinkEvent event) {
    if (leadership != null) {
      leadership.onLink(event);
    } else if (voter != null
        && event instanceof LinkEvent.Down down
        && Peers.isFailure(down)
        && voter.leader().filter(seat -> peers.isAt(seat.identity(), down.peer())).isPresent()) {
      voter.suspectLeader();
    }
  }

  /** Call it after every step. */
  void advance(long nowMs) throws IOException {
    if (files == null && nowMs >= reopenMs) {
      files = RaftFiles.open(new StoredLog(folder, true), identity, reservedBytes);
      files.record(standing);
    }
    if (files == null || files.seat().isEmpty()) {
      return;
    }
    var seated = voter != null ? voter : startVoting(files);
    if (seated.wasRemoved()) {
      onDismiss(files.seat().get());
    } else if (seated.failure() != null || seated.ended()) {
      throw new IOException("its Raft member has stopped", seated.failure());
    } else {
      lead(seated, nowMs);
    }
  }

  /** The files failed, or something did that leaves the seat's state in doubt. */
  void onFailure(Throwable cause, long nowMs) {
    LOG.warn(
        "The catalog's files ({}) failed, so this node has no vote until it has recovered them. Check the disk.",
        folder.locate("raft.*"),
        cause);
    close();
    reopenMs = nowMs + REOPEN_AFTER_MS;
  }

  void close() {
    stopVoting();
    var last = files;
    files = null;
    try {
      if (last != null) {
        last.close();
      }
    } catch (IOException e) {
      LOG.warn("The catalog's files did not close", e);
    }
  }

  private void lead(Voter seated, long nowMs) {
    if (leadership != null && (!seated.leads() || leadership.term() != seated.term())) {
      endLeadership();
    }
    if (leadership == null && seated.leads()) {
      var announcement = hint(Optional.of(peers.self()), seated.term());
      leadership = new Leadership(seated, backlog, peers, settings, announcement);
      leadership.review(nowMs);
    }
    if (leadership != null) {
      leadership.resignIfReady();
    }
  }

  private void onApplied(Entry entry) {
    if (leadership != null) {
      leadership.onApplied(entry);
    }
  }

  private Voter startVoting(RaftFiles open) {
    backlog = new Backlog(this::onApplied);
    voter =
        Voter.among(
            stage,
            open,
            steps,
            backlog,
            envelope -> peers.sendTo(envelope.to().identity(), new Raft(envelope)));
    return voter;
  }

  private void stopVoting() {
    endLeadership();
    if (voter != null) {
      voter.stop();
    }
    voter = null;
    backlog = new Backlog(this::onApplied);
  }

  private void endLeadership() {
    var ended = leadership;
    leadership = null;
    if (ended != null) {
      ended.end(hint(Optional.empty(), ended.term()));
    }
  }
}
