package dev.suvanto.engine.consumer;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.CommitMode;
import dev.suvanto.Subscription;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.Membership;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.engine.transaction.Staging;
import dev.suvanto.persistence.batch.Batch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the group how far a member has got and what it is doing. Without a group it does nothing.
 *
 * <p>Finishing an entry costs nothing here. A feed that is worked on is marked, and a timer then
 * looks at the marked feeds, and makes one commit for them all.
 */
final class Ledger<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);

  private final Session<K, V> session;
  private final CommitMode mode;
  private final Activities<K, V> activities;
  private List<Feed<K, V>> touched = new ArrayList<>();
  private final Set<Feed<K, V>> uncommitted = new LinkedHashSet<>();
  private @Nullable Membership membership;
  private CompletionStage<Void> lastCommit = completedFuture(null);
  private boolean failing;
  private long uncommittedSinceMs;

  Ledger(Session<K, V> session) {
    this.session = session;
    activities = new Activities<>(session);
    mode = session.plan.commitMode;
  }

  void joined(Membership joined) {
    membership = joined;
  }

  /** False once the partitions are as good as lost, though the word may still be on its way. */
  boolean inForce() {
    return membership == null || membership.inForce();
  }

  void touch(Feed<K, V> feed) {
    if (membership != null && !feed.touched) {
      feed.touched = true;
      touched.add(feed);
    }
  }

  boolean due() {
    return !touched.isEmpty() || !uncommitted.isEmpty();
  }

  void onTick() {
    var feeds = touched;
    touched = new ArrayList<>();
    boolean gettingOn = false;
    for (var feed : feeds) {
      feed.touched = false;
      if (feed.held()) {
        long offset = feed.finished().offset();
        gettingOn |= offset != feed.checkedOffset;
        feed.checkedOffset = offset;
        report(feed);
        if (feed.lent != null && !session.target.streams()) {
          touch(feed); // A handler gets on without a word, so it has to be looked at again.
        }
      }
    }
    if (session.plan.transforms) {
      feeds.forEach(session.committer::catchUp);
    } else if (mode == CommitMode.AFTER) {
      commitIfDue(feeds, gettingOn);
    }
  }

  /** A commit takes a core for a moment, so it waits for a lull in the work, within its limit. */
  private void commitIfDue(List<Feed<K, V>> feeds, boolean gettingOn) {
    long nowMs = session.clock.monotonicMs();
    if (uncommitted.isEmpty()) {
      uncommittedSinceMs = nowMs - session.settings.checkInterval().toMillis();
    }
    uncommitted.addAll(feeds);
    if (!gettingOn || nowMs - uncommittedSinceMs >= session.settings.commitInterval().toMillis()) {
      commitFinished(uncommitted);
      uncommitted.clear();
    }
  }

  /** Lets a fetched run be lent, as soon as the commit mode allows. */
  void admit(Run<K, V> run, List<Batch> batches) {
    var feed = run.feed;
    run.cleared = mode != CommitMode.BEFORE;
    if (mode == CommitMode.BEFORE) {
      session.turns.after(
          commit(feed, run.end()),
          stored -> {
            run.cleared = true;
            session.traffic.review(feed);
          },
          session::onEssentialFailed);
    } else if (mode == CommitMode.BY_HAND) {
      for (var batch : batches) {
        var last = feed.epochs.lastEntry();
        if (last == null
            || batch.baseOffset() < last.getKey()
            || batch.leaderEpoch() != last.getValue()) {
          feed.epochs.tailMap(batch.baseOffset(), true).clear();
          feed.epochs.put(batch.baseOffset(), batch.leaderEpoch());
        }
      }
    }
  }

  /** The position after an entry that is committed by hand. */
  LogPosition after(Feed<K, V> feed, long handledOffset) {
    var epoch = feed.epochs.floorEntry(handledOffset);
    var handedUpTo = feed.lent == null ? feed.next : feed.lent.end();
    if (epoch == null || handledOffset >= handedUpTo.offset()) {
      throw new Fault(
          Fault.Kind.INVALID,
          "%s cannot commit %s, which this member has not been handed. Its position is unchanged. To move it there, seek first."
              .formatted(session.plan.subject(), feed.position(handledOffset)));
    }
    return new LogPosition(handledOffset + 1, epoch.getValue());
  }

  /** Positions of partitions that it holds, for a transaction to commit. */
  Staging staging(Map<PartitionId, LogPosition> positions) {
    if (membership == null) {
      throw session.ended();
    }
    return new Staging(membership.claim(), positions);
  }

  CompletionStage<Void> commit(Feed<K, V> feed, LogPosition position) {
    if (mode == CommitMode.BY_HAND) {
      touch(feed);
    }
    return send(List.of(feed), Map.of(feed.id, position));
  }

  /** Hands quiet feeds back to the group, after committing those that it still holds. */
  void release(List<Feed<K, V>> feeds) {
    if (membership != null) {
      commitFinished(feeds);
      membership.release(
          feeds.stream().map(feed -> feed.id).collect(Collectors.toCollection(LinkedHashSet::new)));
    }
  }

  /** Completes when all that was finished is durable and the member has left. */
  CompletionStage<Void> leave(Collection<Feed<K, V>> feeds) {
    if (membership == null) {
      return completedFuture(null);
    }
    boolean awaited = !lastCommit.toCompletableFuture().isDone();
    var committed = commitFinished(feeds) || awaited ? lastCommit : completedFuture((Void) null);
    var left = membership.leave();
    membership = null;
    return left.thenCompose(nothing -> committed);
  }

  void abandon() {
    if (membership != null) {
      membership.abandon();
      membership = null;
    }
  }

  private boolean commitFinished(Collection<Feed<K, V>> feeds) {
    var moved = new ArrayList<Feed<K, V>>();
    var positions = new LinkedHashMap<PartitionId, LogPosition>();
    for (var feed : feeds) {
      var finished = feed.finished();
      if (feed.held()
          && feed.located
          && mode != CommitMode.BY_HAND
          && !finished.equals(feed.committed)) {
        moved.add(feed);
        positions.put(feed.id, finished);
      }
    }
    if (!moved.isEmpty()) {
      send(moved, positions);
    }
    return !moved.isEmpty();
  }

  private CompletionStage<Void> send(
      List<Feed<K, V>> feeds, Map<PartitionId, LogPosition> positions) {
    if (membership == null) {
      return completedFuture(null);
    }
    feeds.forEach(feed -> feed.committed = positions.get(feed.id));
    lastCommit = membership.commit(positions);
    session.turns.after(lastCommit, stored -> failing = false, why -> onFailed(feeds, why));
    return lastCommit;
  }

  private void onFailed(List<Feed<K, V>> feeds, Throwable why) {
    if (session.plan.transforms) {
      session.onEssentialFailed(why); // Stored late, it would undo a transaction's position.
    }
    if (!failing && Fault.of(why).kind() != Fault.Kind.FENCED) {
      failing = true;
      LOG.warn("{} could not commit: {}", session.plan.subject(), why.getMessage());
    }
    for (var feed : feeds) {
      feed.committed = null;
      touch(feed);
    }
  }

  /** Tells the group what is being done with a feed, if that has changed. */
  void report(Feed<K, V> feed) {
    var activity = activities.of(feed);
    if (membership != null && !activity.equals(feed.reported)) {
      feed.reported = activity;
      membership.report(feed.id, activity);
    }
  }
}
