package dev.suvanto.engine.consumer;

import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.stage.Cancellable;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Fills feeds with runs, within one budget for the whole subscription.
 *
 * <p>A partition that is behind is asked only when room has been set aside for its answer, in the
 * order in which they came to want more, and up to one run ahead. A partition that has caught up
 * leaves a waiting request with no room set aside, since there may be thousands. An answer that is
 * larger than its room, and does not fit, is dropped, and its partition queues as one that is
 * behind.
 */
final class Fetcher<K, V> {
  private static final int RUNS_AHEAD = 2;

  /** A fetch that has not been answered. */
  static final class Request {
    private final long reservedBytes;
    private Cancellable cancellable = Cancellable.NOTHING;

    private Request(long reservedBytes) {
      this.reservedBytes = reservedBytes;
    }
  }

  private final Session<K, V> session;
  private final Plan<K, V> plan;
  private final Queue<Feed<K, V>> hungry = new ArrayDeque<>();
  private long usedBytes;

  /** A batch comes whole, so an answer can exceed its credit. The next is expected to as well. */
  private long lastAnswerBytes;

  Fetcher(Session<K, V> session) {
    this.session = session;
    plan = session.plan;
  }

  /** Sees to it that a flowing feed will get more. */
  void supply(Feed<K, V> feed) {
    if (feed.request != null
        || feed.hungry
        || (feed.confirmed && feed.fetchFrom.offset() >= feed.stopOffset)) {
      return;
    }
    if (feed.caughtUp && !plan.stopsAtEnd) {
      // Asking only after the handler keeps the request off the path of the entry.
      if (feed.runs.isEmpty()) {
        ask(feed, true, 0);
      }
    } else if (feed.runs.size() < (feed.blocked ? 1 : RUNS_AHEAD)) {
      feed.hungry = true;
      hungry.add(feed);
    }
  }

  /** Asks for as much as there is room for. */
  void fetch() {
    while (!hungry.isEmpty()) {
      long expectedBytes =
          Math.max(creditBytes(), Math.max(lastAnswerBytes, hungry.element().lastAnswerBytes));
      if (!fits(expectedBytes)) {
        return;
      }
      var feed = hungry.remove();
      feed.hungry = false;
      if (feed.flowing) {
        ask(feed, false, expectedBytes);
      }
    }
  }

  /** Forgets all that was fetched for a feed, but for a run that is lent. */
  void empty(Feed<K, V> feed) {
    var request = feed.request;
    if (request != null) {
      feed.request = null;
      usedBytes -= request.reservedBytes;
      request.cancellable.cancel();
    }
    while (!feed.runs.isEmpty() && feed.runs.getLast() != feed.lent) {
      usedBytes -= feed.runs.removeLast().sizeBytes;
    }
    feed.caughtUp = false;
    feed.blocked = false;
  }

  void dropFirstRun(Feed<K, V> feed) {
    usedBytes -= feed.runs.removeFirst().sizeBytes;
  }

  private int creditBytes() {
    long wanted = session.target.fetchBytes(session.settings.fetchBytes());
    return (int) Math.min(wanted, session.consumers.budgetBytes());
  }

  private boolean fits(long bytes) {
    return usedBytes == 0 || usedBytes + bytes <= session.consumers.budgetBytes();
  }

  private void ask(Feed<K, V> feed, boolean waits, long reservedBytes) {
    var request = new Request(reservedBytes);
    feed.request = request;
    usedBytes += reservedBytes;
    request.cancellable =
        session.partitions.fetch(
            feed.id,
            new FetchRequest(feed.fetchFrom, creditBytes(), plan.isolation, waits),
            result -> session.turns.execute(() -> onAnswer(feed, request, result)));
  }

  private void onAnswer(Feed<K, V> feed, Request request, FetchResult result) {
    if (feed.request != request) {
      return;
    }
    feed.request = null;
    usedBytes -= request.reservedBytes;
    feed.caughtUp = false;
    if (result instanceof FetchResult.Fetched fetched) {
      onFetched(feed, fetched, request.reservedBytes);
    } else if (result instanceof FetchResult.Cut cut) {
      session.moves.followCut(feed, cut.resumeAt());
    } else if (!feed.runs.isEmpty()) {
      feed.blocked = true;
    } else if (result instanceof FetchResult.OutOfRange range) {
      session.moves.onOutOfRange(feed, range.status());
    } else if (request.reservedBytes > 0 && !plan.stopsAtEnd) {
      // It asks again as one that waits, and only a trouble that cannot pass fails such a request.
      feed.caughtUp = true;
    } else if (result instanceof FetchResult.Failed failed) {
      session.traffic.onUnreadable(feed, failed.fault());
    }
    session.traffic.review(feed);
  }

  private void onFetched(Feed<K, V> feed, FetchResult.Fetched fetched, long reservedBytes) {
    long bytes = 0;
    for (var batch : fetched.batches()) {
      bytes += batch.sizeBytes();
    }
    if (bytes > 0) {
      lastAnswerBytes = bytes;
      feed.lastAnswerBytes = bytes;
    }
    boolean jumpsQueue = reservedBytes == 0 && !hungry.isEmpty();
    if (bytes > reservedBytes && (jumpsQueue || !fits(bytes))) {
      return;
    }
    var from = feed.fetchFrom;
    var end = fetched.next();
    feed.fetchFrom = end;
    feed.confirmed = true;
    feed.atOldest = false;
    feed.blocked = false;
    feed.caughtUp = end.offset() >= fetched.status().newest(plan.isolation).offset();
    if (end.offset() > feed.stopOffset) {
      end = Run.positionAt(fetched.batches(), feed.stopOffset, from.leaderEpoch());
    } else if (feed.caughtUp && plan.stopsAtEnd) {
      feed.stopOffset = end.offset(); // It is earlier than it was if the log has been cut.
    }
    if (end.offset() > from.offset()) {
      var run = new Run<>(session.dispatcher, feed, fetched, bytes, from.offset(), end);
      usedBytes += bytes;
      feed.runs.add(run);
      session.ledger.admit(run, fetched.batches());
    }
  }
}
