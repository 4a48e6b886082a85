package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.InSyncChange;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.PartitionInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.replication.Divergence;
import dev.suvanto.actors.replication.Feed;
import dev.suvanto.actors.replication.InSyncSet;
import dev.suvanto.actors.replication.Link;
import dev.suvanto.actors.replication.Message;
import dev.suvanto.actors.replication.Turn;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.actors.stage.Backoff;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.log.Log;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A leader's dealings with the other replicas: it feeds each, tells {@link InSyncSet} what they
 * answer, and takes its wishes to the catalog. Its one timer is set only while one of them is
 * behind.
 */
final class Followers {
  private static final Logger LOG = LoggerFactory.getLogger(Followers.class);

  /** How long news of the watermark waits for a batch that could carry it. */
  private static final long NEWS_MS = 100;

  private final Replica replica;
  private final Host host;
  private final Clock clock;
  private final Readers readers;
  private final Runnable advance;
  private final InSyncSet inSync;
  private final List<Seat> seats = new ArrayList<>();
  private final Alarm alarm;
  private final Backoff backoff = new Backoff(100, 5_000);
  private PartitionInfo info;
  private long noProposalBeforeMs = Long.MIN_VALUE;

  /** Where the log ended when a partition epoch that awaits a force began. */
  private long awaitedOffset;

  private boolean proposing;
  private boolean dismissed;

  /** {@code advance} is run whenever the watermark may be able to move. */
  Followers(Replica replica, Assignment assignment, Readers readers, Runnable advance) {
    this.replica = replica;
    this.readers = readers;
    this.advance = advance;
    host = replica.host();
    clock = host.stage().clock();
    info = assignment.info();
    inSync =
        new InSyncSet(
            assignment.self(),
            info,
            assignment.settings().diskDurability(),
            replica.log().endOffset(),
            host.replication().maxLagMs());
    alarm = new Alarm(clock, () -> later(this::onAlarm));
    if (replica.log().transactions().haveOccurred()
        || replica.id().topic().equals(PartitionId.TRANSACTIONS)) {
      // An earlier leader may have promised that every in-sync replica keeps this on disk.
      force(replica.log().durableOffset());
    }
    beginPartitionEpoch();
  }

  private void beginPartitionEpoch() {
    if (info.awaitsForce()) {
      awaitedOffset = replica.log().endOffset();
      force(awaitedOffset);
    }
  }

  void assign(Assignment assignment) {
    boolean changed = assignment.info().partitionEpoch() != info.partitionEpoch();
    info = assignment.info();
    for (var seat : List.copyOf(seats)) {
      if (!host.linkTo(seat.node, assignment).equals(Optional.of(seat.link))) {
        seat.vacate();
        seats.remove(seat);
      }
    }
    inSync.assign(info, assignment.settings().diskDurability());
    for (int node : info.replicas()) {
      if (node != info.leader() && seatOf(node).isEmpty()) {
        var link = host.linkTo(node, assignment);
        link.ifPresent(present -> seats.add(new Seat(node, present)));
        inSync.linkIsDown(node, link.map(Link::isDown).orElse(true));
      }
    }
    if (changed) {
      beginPartitionEpoch();
    }
    seats.forEach(Seat::prompt);
  }

  boolean exist() {
    return info.replicas().size() > 1;
  }

  boolean haveSuccessor() {
    return inSync.reachable() > 1;
  }

  /** Whether a write could be acknowledged, as far as is known. */
  boolean areEnough() {
    return inSync.reachable() >= info.minInSync();
  }

  Fault tooFew(Kind kind, String consequence) {
    return new Fault(
        kind,
        "Partition %s needs %d replicas in sync, and its leader can reach %d of %d, itself included. %s Writes resume when enough nodes are back; `suvanto node list` shows which are missing."
            .formatted(
                replica.id(),
                info.minInSync(),
                inSync.reachable(),
                info.replicas().size(),
                consequence));
  }

  boolean allStartAt(long offset) {
    return inSync.allStartAt(offset);
  }

  /** Has every replica force what lies before this offset. */
  void force(long offset) {
    replica.forceBefore(offset);
    inSync.forceBefore(offset);
    if (!replica.settings().diskDurability()) {
      seats.forEach(Seat::tell);
    }
  }

  boolean allHaveForced(long offset) {
    return replica.durableOffset() >= offset && inSync.allHaveForced(offset);
  }

  /** How far the watermark may go. */
  long watermark() {
    if (exist()) {
      inSync.pace(replica.log().endOffset(), clock.monotonicMs());
    }
    return inSync.watermark(replica.storedOffset(), replica.highWatermark());
  }

  void appended(Batch batch) {
    for (var seat : seats) {
      if (seat.feed == null) {
        seat.prompt();
      } else {
        seat.feed.appended(batch);
      }
    }
  }

  void logTrimmed() {
    for (var seat : seats) {
      if (seat.feed != null && seat.feed.holdsBackTooMuch()) {
        seat.endFeed();
      }
      seat.tell();
    }
  }

  void follow(Command.Follow request) throws IOException {
    var follow = request.follow();
    var seat = seatOf(follow.follower().nodeId()).orElse(null);
    if (seat == null || seat.link != request.link() || follow.leaderEpoch() != info.leaderEpoch()) {
      request.refuse(Assignment.notLeader(replica.id()));
      return;
    }
    seat.endFeed();
    var objection = Divergence.find(replica.log(), follow);
    if (objection.isPresent() && !follow.wantsImage()) {
      seat.link.send(objection.get());
    } else {
      seat.beginFeed(follow);
    }
    advance.run();
  }

  /** Proposes a change to the in-sync set if one is called for, and sets the timer. */
  void review() {
    if (!exist()) {
      return;
    }
    long nowMs = clock.monotonicMs();
    boolean forced = info.awaitsForce() && allHaveForced(awaitedOffset);
    if (!proposing && (forced || inSync.wantsChange(replica.highWatermark(), nowMs))) {
      if (nowMs < noProposalBeforeMs) {
        alarm.ringWithin(noProposalBeforeMs - nowMs);
      } else {
        propose(nowMs);
      }
    }
    inSync.dueMs(nowMs).ifPresent(dueMs -> alarm.ringWithin(dueMs - nowMs));
    for (var seat : seats) {
      if (seat.feed != null && seat.feed.hasNews()) {
        alarm.ringWithin(NEWS_MS);
      }
    }
  }

  void dismiss() {
    dismissed = true;
    alarm.clear();
    seats.forEach(Seat::vacate);
  }

  private void propose(long nowMs) {
    var cluster = host.cluster().orElse(null);
    if (cluster == null) {
      return;
    }
    var change =
        inSync.wantsChange(replica.highWatermark(), nowMs)
            ? inSync.propose(replica.id(), replica.highWatermark(), nowMs)
            : inSync.confirmForce(replica.id());
    proposing = true;
    cluster.inSyncChanges().submit(change, known -> later(() -> onAnswer(change, known)));
  }

  /** The catalog tells its watchers first, so the result has been assigned by now. */
  private void onAnswer(InSyncChange change, boolean known) {
    proposing = false;
    if (known) {
      inSync.settled();
    }
    if (info.partitionEpoch() == change.partitionEpoch()) {
      noProposalBeforeMs = clock.monotonicMs() + backoff.nextMs();
    } else {
      LOG.debug("Partition {} now has {} in sync", replica.id(), info.inSync());
      backoff.reset();
    }
    advance.run();
  }

  private void onAlarm() {
    alarm.clear();
    seats.forEach(Seat::tell);
    advance.run();
  }

  private Optional<Seat> seatOf(int node) {
    return seats.stream().filter(seat -> seat.node == node).findAny();
  }

  private void later(Turn turn) {
    replica.later(
        () -> {
          if (!dismissed) {
            turn.take();
          }
        });
  }

  /** One follower that has an address. */
  private final class Seat implements Feed.Source {
    final int node;
    final Link link;
    private final Cancellable use;
    @Nullable Feed feed;
    private boolean invited;

    Seat(int node, Link link) {
      this.node = node;
      this.link = link;
      use = link.use(event -> later(() -> onLink(event)));
    }

    /** A follower that is in sync with a log that was never written is left asleep. */
    void prompt() {
      if (feed != null) {
        feed.pump();
      } else if (!invited && (replica.log().endOffset() > 0 || !info.inSync().contains(node))) {
        invited = true;
        link.send(new Message.Invite(replica.id()));
      }
    }

    void tell() {
      if (feed != null) {
        feed.tell();
      }
    }

    void beginFeed(Message.Follow follow) throws IOException {
      inSync.opened(follow.follower());
      feed =
          new Feed(
              follow,
              link,
              this,
              host.stage(),
              host.cluster().orElseThrow().catchUp(),
              Followers.this::later,
              message -> later(() -> onMessage(message)));
      feed.pump();
    }

    void endFeed() {
      if (feed != null) {
        feed.close();
        feed = null;
        inSync.ended(node);
      }
    }

    void vacate() {
      endFeed();
      use.cancel();
    }

    private void onMessage(Message.OfStream message) {
      var current = feed;
      if (current == null || current.stream() != message.stream()) {
        return;
      }
      if (message instanceof Message.Progress progress) {
        progress.reach().ifPresent(reach -> inSync.reached(node, reach));
        current.handled(progress.handled());
        current.pump();
      } else {
        endFeed();
      }
      advance.run();
    }

    private void onLink(LinkEvent event) {
      if (!seats.contains(this)) {
        return;
      }
      if (event instanceof LinkEvent.Down) {
        endFeed();
        invited = false;
      }
      boolean down = link.isDown();
      inSync.linkIsDown(node, down);
      if (!down) {
        invited = false;
        prompt();
      }
      advance.run();
    }

    @Override
    public Log log() {
      return replica.log();
    }

    @Override
    public long highWatermark() {
      return replica.highWatermark();
    }

    @Override
    public long forceOffset() {
      return replica.forceOffset();
    }

    @Override
    public List<Batch> recent(long fromOffset, int maxBytes) {
      return readers.recent().peek(fromOffset, Long.MAX_VALUE, maxBytes);
    }

    @Override
    public Executor readers(boolean isCold) {
      return replica.host().readers(isCold);
    }

    @Override
    public boolean isCatchingUp() {
      return inSync.canWait(node);
    }

    @Override
    public void unreadable(Throwable cause) {
      endFeed();
      replica.unreadable(
          cause,
          fault -> LOG.warn("Node {} cannot be sent {}: {}", node, replica.id(), cause + ""));
    }
  }
}
