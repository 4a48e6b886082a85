package dev.suvanto.engine.consumer;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.CommitMode;
import dev.suvanto.ReadFailedException;
import dev.suvanto.Start;
import dev.suvanto.Subscription;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Changes where a feed reads: at its start, for a seek, after a cut, and past deleted records. */
final class Moves<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);

  /**
   * A change of position, made when its feed is quiet.
   *
   * @param commits whether reading waits until the new position is durable
   */
  record Move(
      Supplier<CompletionStage<Place>> find, boolean commits, CompletableFuture<Void> done) {}

  /** Where to read from, whether that only means the oldest record, and where the log ends. */
  record Place(LogPosition position, boolean oldest, long endOffset) {}

  private final Session<K, V> session;
  private final Plan<K, V> plan;

  Moves(Session<K, V> session) {
    this.session = session;
    plan = session.plan;
  }

  /** Completes when the feed has found its start, or has been given up. */
  CompletionStage<Void> start(Feed<K, V> feed, Optional<LogPosition> committed, Start start) {
    feed.committed = committed.orElse(null);
    var move =
        plan.keptOutside
            ? add(
                feed,
                () -> session.target.claim(feed).thenCompose(at -> begin(feed, at, start)),
                true)
            : add(feed, () -> begin(feed, committed, start), committed.isEmpty());
    var over = new CompletableFuture<Void>();
    session.turns.after(
        move,
        over::complete,
        why -> {
          if (feed.hold == Feed.Hold.OWNED) {
            session.onEssentialFailed(why);
          }
          over.complete(null);
        });
    return over;
  }

  CompletionStage<Void> seek(Feed<K, V> feed, Start to) {
    var move = add(feed, () -> find(feed, to), plan.commitMode != CommitMode.BY_HAND);
    session.traffic.review(feed);
    return move;
  }

  void followCut(Feed<K, V> feed, LogPosition resumeAt) {
    LOG.warn(
        "{} finds that {} was cut back to offset {}, and reads on from there.",
        plan.subject(),
        feed.name,
        resumeAt.offset());
    add(feed, () -> at(feed.next.offset() < resumeAt.offset() ? feed.next : resumeAt), false);
  }

  void onOutOfRange(Feed<K, V> feed, PartitionStatus status) {
    long offset = feed.fetchFrom.offset();
    if (offset < status.startOffset() && (feed.atOldest || plan.skipsDeleted)) {
      if (!feed.atOldest) {
        LOG.warn(
            "{} skips offsets {} to {} of {}, which retention has deleted.",
            plan.subject(),
            offset,
            status.startOffset() - 1,
            feed.name);
      }
      add(feed, () -> completedFuture(new Place(status.oldest(), true, Long.MAX_VALUE)), false);
    } else {
      session.drain(outOfRange(feed, "resume", offset, status));
    }
  }

  /** Begins the next move of a quiet feed. */
  void advance(Feed<K, V> feed) {
    var move = feed.moves.peek();
    if (move != null && !feed.moving) {
      feed.moving = true;
      session.turns.after(
          move.find().get(), place -> arrive(feed, move, place), why -> end(feed, move, why));
    }
  }

  /** Fails the moves of a feed that is being given up. */
  void cancel(Feed<K, V> feed) {
    for (var move = feed.moves.poll(); move != null; move = feed.moves.poll()) {
      move.done()
          .completeExceptionally(
              new Fault(
                  Fault.Kind.FENCED,
                  "%s gave up %s before it had moved.".formatted(plan.subject(), feed.name)));
    }
  }

  private CompletionStage<Void> add(
      Feed<K, V> feed, Supplier<CompletionStage<Place>> find, boolean commits) {
    var move = new Move(find, commits, new CompletableFuture<>());
    feed.moves.add(move);
    return move.done();
  }

  private void arrive(Feed<K, V> feed, Move move, Place place) {
    if (!move.equals(feed.moves.peek())) {
      return;
    }
    if (!feed.located && plan.stopsAtEnd) {
      feed.stopOffset = place.endOffset();
    }
    feed.located = true;
    feed.next = place.position();
    feed.atOldest = place.oldest();
    feed.confirmed = false;
    feed.failure = null;
    feed.cancelBackOff();
    feed.countFailures(-1, 0);
    if (move.commits()) {
      session.turns.after(
          session.ledger.commit(feed, feed.next),
          stored -> end(feed, move, null),
          why -> end(feed, move, why));
    } else {
      end(feed, move, null);
    }
  }

  private void end(Feed<K, V> feed, Move move, @Nullable Throwable failure) {
    if (!move.equals(feed.moves.peek())) {
      return;
    }
    feed.moves.remove();
    feed.moving = false;
    if (failure == null) {
      move.done().complete(null);
    } else {
      move.done().completeExceptionally(failure);
    }
    session.traffic.reviewLater(feed);
  }

  private CompletionStage<Place> begin(Feed<K, V> feed, Optional<LogPosition> known, Start start) {
    return known.isEmpty()
        ? session.patiently(() -> find(feed, start), feed::held)
        : resume(feed, known.get());
  }

  private CompletionStage<Place> resume(Feed<K, V> feed, LogPosition committed) {
    return plan.stopsAtEnd
        ? session.partitions.describe(feed.id).thenApply(status -> place(committed, false, status))
        : at(committed);
  }

  private static CompletionStage<Place> at(LogPosition position) {
    return completedFuture(new Place(position, false, Long.MAX_VALUE));
  }

  private CompletionStage<Place> find(Feed<K, V> feed, Start start) {
    return session.partitions.describe(feed.id).thenCompose(status -> find(feed, start, status));
  }

  private CompletionStage<Place> find(Feed<K, V> feed, Start start, PartitionStatus status) {
    if (start instanceof Start.Time time) {
      return session
          .partitions
          .positionAt(feed.id, time.timestampMs())
          .thenApply(position -> place(position, false, status));
    }
    if (start instanceof Start.Newest) {
      return completedFuture(place(status.newest(plan.isolation), false, status));
    }
    if (start instanceof Start.Offset exact) {
      long offset = exact.offset();
      if (offset >= status.startOffset() && offset <= status.highWatermark()) {
        return completedFuture(place(new LogPosition(offset, status.leaderEpoch()), false, status));
      }
      if (offset > status.highWatermark() || !plan.skipsDeleted) {
        throw outOfRange(feed, "go to", offset, status);
      }
    }
    return completedFuture(place(status.oldest(), true, status));
  }

  private Place place(LogPosition position, boolean oldest, PartitionStatus status) {
    return new Place(position, oldest, status.newest(plan.isolation).offset());
  }

  private ReadFailedException outOfRange(
      Feed<K, V> feed, String verb, long offset, PartitionStatus status) {
    boolean deleted = offset < status.startOffset();
    String cause =
        deleted
            ? "retention has deleted everything before " + status.startOffset()
            : "the log ends at " + status.highWatermark();
    String rest;
    if (!verb.equals("resume")) {
      rest = "Its position is unchanged.";
    } else if (plan.keptOutside) {
      rest =
          "That offset is the one that its destination holds, and it is unchanged. "
              + (deleted
                  ? "To accept the gap, choose skip-deleted."
                  : "The destination is ahead of the log. Empty it, offsets too, to fill it anew.");
    } else if (plan.group == null) {
      rest = "The reader is stopped." + (deleted ? " To accept such gaps, use skipDeleted()." : "");
    } else {
      rest =
          "The group is stopped and its position is unchanged. To accept the gap, run `suvanto group reset %s --to %s`."
              .formatted(plan.group, deleted ? "oldest" : "newest");
    }
    return new ReadFailedException(
        ReadFailedException.Reason.OUT_OF_RANGE,
        feed.position(offset),
        "%s cannot %s %s at offset %d: %s. %s"
            .formatted(plan.subject(), verb, feed.name, offset, cause, rest),
        null);
  }
}
