package dev.suvanto.engine.consumer;

import dev.suvanto.OnError;
import dev.suvanto.ReadFailedException;
import dev.suvanto.Subscription;
import dev.suvanto.TopicPartition;
import dev.suvanto.actors.fault.Fault;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which feeds flow. After anything has happened to a feed, {@link #review} works out what
 * follows from the feed's state alone, so events can come in any order.
 */
final class Traffic<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);

  final Set<TopicPartition> pausedPartitions = new HashSet<>();

  private final Session<K, V> session;
  private final Deque<Feed<K, V>> toReview = new ArrayDeque<>();
  private boolean paused;
  private int feedsWithMore;

  Traffic(Session<K, V> session) {
    this.session = session;
  }

  /** Whether every feed has reached its stop, has failed or has been given up. */
  boolean exhausted() {
    return feedsWithMore == 0;
  }

  boolean paused(Feed<K, V> feed) {
    return paused || (!pausedPartitions.isEmpty() && pausedPartitions.contains(feed.name));
  }

  void pause(boolean all) {
    paused = all;
  }

  void admit(Feed<K, V> feed) {
    feedsWithMore++;
    if (session.running()) {
      review(feed);
    } else {
      giveUp(feed);
    }
  }

  /** Starts nothing more on a feed, for good. */
  void giveUp(Feed<K, V> feed) {
    session.moves.cancel(feed);
    feed.cancelBackOff();
    holdUp(feed);
    review(feed);
  }

  /** For callers that are in the middle of something that a review could disturb. */
  void reviewLater(Feed<K, V> feed) {
    if (!feed.equals(toReview.peekLast())) {
      toReview.add(feed);
    }
  }

  void reviewAll() {
    for (var feed = toReview.poll(); feed != null; feed = toReview.poll()) {
      review(feed);
    }
  }

  void review(Feed<K, V> feed) {
    if (session.over() || feed.hold == Feed.Hold.RELEASED) {
      return;
    }
    boolean wanted = wanted(feed);
    if (feed.flowing && !wanted) {
      holdUp(feed);
    }
    if (!feed.flowing && feed.quiet()) {
      session.dispatcher.fallBack(feed);
      if (feed.hold == Feed.Hold.OWNED) {
        session.moves.advance(feed);
      } else {
        session.holdings.retire(feed);
      }
      wanted = wanted(feed);
    }
    // A stream returns nothing, so what it still holds need not keep its partition waiting.
    if (!feed.flowing
        && wanted
        && (feed.quiet() || (feed.lent == null && session.target.streams()))) {
      feed.flowing = true;
      feed.fetchFrom = feed.next;
    }
    if (feed.flowing) {
      session.dispatcher.offer(feed);
      session.fetcher.supply(feed);
    }
    session.ledger.touch(feed);
    boolean over =
        feed.hold == Feed.Hold.OWNED
            ? (feed.atStop() || (feed.failure != null && feed.moves.isEmpty()))
                && (feed.quiet() || session.target.streams())
            : feed.quiet();
    if (over != feed.over) {
      feed.over = over;
      feedsWithMore += over ? -1 : 1;
    }
  }

  private boolean wanted(Feed<K, V> feed) {
    return session.running()
        && feed.hold == Feed.Hold.OWNED
        && feed.located
        && feed.moves.isEmpty()
        && !paused(feed)
        && feed.failure == null
        && feed.backOff == null
        && feed.returnedTickets == 0;
  }

  private void holdUp(Feed<K, V> feed) {
    feed.flowing = false;
    session.fetcher.empty(feed);
    if (feed.lent != null) {
      session.dispatcher.recall();
    }
    session.target.withdraw(feed);
  }

  void backOff(Feed<K, V> feed, Duration wait) {
    holdUp(feed);
    if (session.running() && feed.hold == Feed.Hold.OWNED) {
      feed.backOff =
          session.clock.schedule(
              wait,
              () ->
                  session.whileRunning(
                      () -> {
                        feed.backOff = null;
                        review(feed);
                      }));
    }
  }

  /** Stops a partition, or the whole subscription if that is its policy. */
  void stop(Feed<K, V> feed, ReadFailedException why) {
    if (feed.failure == null || why.position().offset() < feed.failure.position().offset()) {
      feed.failure = why;
    }
    holdUp(feed);
    if (!feed.held() || session.over()) {
      return;
    }
    feed.countFailures(-1, 0);
    session.ledger.report(feed);
    session.firstStop.complete(why);
    if (session.plan.onError.outcome() == OnError.Outcome.FAIL) {
      session.drain(why);
    } else {
      session.worker.execute(() -> LOG.error("{}", why.getMessage(), why.getCause()));
    }
  }

  void onUnreadable(Feed<K, V> feed, Fault fault) {
    var why = session.recovery.unreadable(feed.position(feed.fetchFrom.offset()), fault);
    if (fault.kind() == Fault.Kind.CLOSED
        || (fault.kind() == Fault.Kind.NOT_FOUND && session.plan.group == null)) {
      session.drain(why);
    } else {
      stop(feed, why);
    }
  }
}
