package dev.suvanto.engine.consumer;

import dev.suvanto.PartitionProgress;
import dev.suvanto.Position;
import dev.suvanto.ReadFailedException;
import dev.suvanto.TopicPartition;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.PartitionActivity;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.engine.TopicBinding;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One partition, for as long as a subscription holds it. Changed only in turns.
 *
 * <pre>
 *   finished()          next               fetchFrom
 *       |--- tickets ----|------ runs -------|--- still in the log
 * </pre>
 *
 * <p>Whatever holds a partition up (a pause, a failure, a seek, a revocation, a drain) does the
 * same: the runs are dropped, and once nothing is in flight the feed falls back to its finished
 * prefix. So a partition that is not flowing holds no memory, and stale entries are never handled.
 */
final class Feed<K, V> {
  enum Hold {
    OWNED,
    /** To be committed and released once it is quiet. */
    REVOKED,
    /** To be released, with no commit, once it is quiet. */
    LOST,
    RELEASED
  }

  final PartitionId id;
  final TopicPartition name;
  final TopicBinding<K, V> topic;
  final Deque<Run<K, V>> runs = new ArrayDeque<>(2);

  /** In offset order, from the first that is not finished. */
  final Deque<Ticket<K, V>> tickets = new ArrayDeque<>(1);

  /** Changes of position that wait their turn. The first of all finds the start. */
  final Deque<Moves.Move> moves = new ArrayDeque<>(1);

  Hold hold = Hold.OWNED;
  boolean located;
  boolean moving;
  LogPosition next = LogPosition.OLDEST;
  long stopOffset = Long.MAX_VALUE;

  @Nullable Cancellable backOff;
  @Nullable Setback setback;
  @Nullable ReadFailedException failure;

  /** False from when it is held up until it has fallen back and nothing holds it any more. */
  boolean flowing;

  /** Whether the subscription counts it as having nothing more to read. */
  boolean over;

  // The dispatcher's.
  boolean queued;
  @Nullable Run<K, V> lent;
  int openTickets;
  int returnedTickets;

  // The fetcher's.
  LogPosition fetchFrom = LogPosition.OLDEST;
  Fetcher.@Nullable Request request;
  boolean hungry;
  boolean caughtUp;
  long lastAnswerBytes;

  /** Whether the log has confirmed the position. Until then it may lie past a cut. */
  boolean confirmed;

  /** Whether the position only stands for the oldest record, whichever that is by now. */
  boolean atOldest;

  /** Whether the next fetch is known to fail, and so waits until the runs have been read. */
  boolean blocked;

  // The ledger's.
  @Nullable LogPosition committed;
  PartitionActivity reported = PartitionActivity.IDLE;
  boolean touched;
  long checkedOffset = -1;
  long checkedCommittedOffset = -1;

  /** For commits by hand: from which offset on each leader epoch was read. */
  final NavigableMap<Long, Integer> epochs = new TreeMap<>();

  // Also read by whoever has the lent run, during which they do not change.
  private long failedOffset = -1;
  private int failures;

  Feed(PartitionId id, TopicBinding<K, V> topic) {
    this.id = id;
    this.topic = topic;
    name = new TopicPartition(id.topic(), id.index());
  }

  Position position(long offset) {
    return new Position(id.topic(), id.index(), offset);
  }

  /** All before this is finished. */
  LogPosition finished() {
    var first = tickets.peek();
    if (first != null) {
      return first.before;
    }
    return lent == null ? next : lent.finished(next);
  }

  /** Whether no users' code is at work on it. */
  boolean quiet() {
    return lent == null && openTickets == 0;
  }

  boolean held() {
    return hold == Hold.OWNED || hold == Hold.REVOKED;
  }

  /** Whether all up to the stop has been handed over. */
  boolean atStop() {
    return confirmed && next.offset() >= stopOffset && moves.isEmpty() && returnedTickets == 0;
  }

  int failuresAt(long offset) {
    return offset == failedOffset ? failures : 0;
  }

  void countFailures(long offset, int count) {
    failedOffset = offset;
    failures = count;
    if (count == 0) {
      setback = null;
    }
  }

  void cancelBackOff() {
    if (backOff != null) {
      backOff.cancel();
      backOff = null;
    }
  }

  PartitionProgress progress(boolean paused) {
    PartitionProgress.State state;
    if (failure != null) {
      state = PartitionProgress.State.STOPPED;
    } else if (atStop() && quiet()) {
      state = PartitionProgress.State.ENDED;
    } else if (paused) {
      state = PartitionProgress.State.PAUSED;
    } else {
      state = backOff == null ? PartitionProgress.State.READING : PartitionProgress.State.RETRYING;
    }
    return new PartitionProgress(
        name,
        state,
        located ? OptionalLong.of(finished().offset()) : OptionalLong.empty(),
        Optional.ofNullable(failure));
  }
}
