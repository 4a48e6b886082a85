package dev.suvanto.engine.consumer;

import dev.suvanto.CommitMode;
import dev.suvanto.actors.group.PartitionActivity;
import dev.suvanto.actors.group.PartitionActivity.Kind;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads off a feed what it is waiting on. The ledger's timer asks, so entries pay nothing. */
record Activities<K, V>(Session<K, V> session) {
  PartitionActivity of(Feed<K, V> feed) {
    return waitOf(feed).uncommittedSince(uncommittedSinceMs(feed));
  }

  private PartitionActivity waitOf(Feed<K, V> feed) {
    var target = session.target;
    Setback backingOff = feed.backOff == null ? null : feed.setback;
    for (var ticket : feed.tickets) {
      if (ticket.state == Ticket.State.WORKING) {
        return ticket.made == null
            ? work(feed, target.kind(), ticket.offset, ticket.setback)
            : lasting(feed, Kind.TRANSACTION, ticket.offset, session.committer.refusal());
      } else if (backingOff == null && ticket.state == Ticket.State.WAITING) {
        backingOff = ticket.setback;
      }
    }
    long offset = feed.finished().offset();
    if (feed.lent != null && !target.streams()) {
      offset = feed.lent.finished(feed.next).offset();
      return work(feed, target.kind(), offset, feed.setback);
    } else if (feed.failure != null) {
      var why = String.valueOf(feed.failure.getMessage());
      return lasting(feed, Kind.STOPPED, feed.failure.position().offset(), why);
    } else if (session.traffic.paused(feed)) {
      return lasting(feed, Kind.PAUSED, PartitionActivity.NO_OFFSET, "");
    } else if (backingOff != null) {
      return retrying(Kind.BACK_OFF, backingOff);
    } else if (feed.hungry || !feed.runs.isEmpty() || feed.openTickets > 0) {
      return lasting(feed, target.streams() ? Kind.NO_DEMAND : Kind.QUEUED, offset, "");
    }
    return PartitionActivity.IDLE;
  }

  private PartitionActivity work(
      Feed<K, V> feed, Kind kind, long offset, @Nullable Setback setback) {
    return setback != null && setback.offset() >= offset
        ? retrying(kind, setback)
        : lasting(feed, kind, offset, "");
  }

  private static PartitionActivity retrying(Kind kind, Setback setback) {
    return new PartitionActivity(kind, setback.offset(), setback.sinceMs(), setback.why());
  }

  /** It keeps the time at which it was first seen. */
  private PartitionActivity lasting(Feed<K, V> feed, Kind kind, long offset, String trouble) {
    var last = feed.reported;
    boolean same = last.kind() == kind && last.offset() == offset;
    return new PartitionActivity(
        kind, offset, same ? last.sinceMs() : session.clock.nowMs(), trouble);
  }

  private OptionalLong uncommittedSinceMs(Feed<K, V> feed) {
    if (session.plan.commitMode != CommitMode.BY_HAND || feed.epochs.isEmpty()) {
      return OptionalLong.empty();
    }
    long committedOffset =
        feed.committed == null ? feed.epochs.firstKey() : feed.committed.offset();
    boolean standsStill = committedOffset == feed.checkedCommittedOffset;
    feed.checkedCommittedOffset = committedOffset;
    if (feed.finished().offset() <= committedOffset) {
      return OptionalLong.empty();
    }
    var earlier = feed.reported.uncommittedSinceMs();
    return standsStill && earlier.isPresent() ? earlier : OptionalLong.of(session.clock.nowMs());
  }
}
