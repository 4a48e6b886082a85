package dev.suvanto.engine.consumer;

import dev.suvanto.ReadFailedException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Lends runs to the target, a partition at a time in rotation, and books what comes back. */
final class Dispatcher<K, V> {
  private final Session<K, V> session;
  private final Queue<Feed<K, V>> ready = new ArrayDeque<>();
  private @Nullable Run<K, V> lent;
  private long entriesLeft;
  private int openTickets;
  private int heldTickets;

  Dispatcher(Session<K, V> session) {
    this.session = session;
    entriesLeft = session.plan.maxEntries;
  }

  /** Queues a flowing feed, if it has something to lend. */
  void offer(Feed<K, V> feed) {
    if (!feed.queued && feed.lent == null && !feed.runs.isEmpty()) {
      feed.queued = true;
      ready.add(feed);
    }
  }

  void dispatch() {
    var target = session.target;
    while (lent == null && entriesLeft > 0 && !ready.isEmpty() && !target.full()) {
      var feed = ready.remove();
      feed.queued = false;
      var run = feed.runs.peek();
      long room = target.room(feed);
      if (feed.flowing && run != null && run.cleared && room > 0) {
        lent = run;
        feed.lent = run;
        run.lend(Math.min(room, entriesLeft));
        target.take(run);
        session.ledger.touch(feed);
      }
    }
  }

  /** Whether one partition has the target while another waits for it. */
  boolean contended() {
    return lent != null && !lent.halted() && !ready.isEmpty();
  }

  /** Asks for the lent run back. */
  void recall() {
    if (lent != null) {
      lent.halt();
      session.target.recall();
    }
  }

  boolean quiet() {
    return lent == null && openTickets == 0;
  }

  /** Whether as many entries have been handed over as were asked for. */
  boolean hadEnough() {
    return entriesLeft <= 0 && (openTickets == 0 || session.target.streams());
  }

  /** The tickets that are not yet behind a finished prefix. */
  int heldTickets() {
    return heldTickets;
  }

  /** Called by whoever has the run, outside any turn. */
  void giveBack(Run<K, V> run, @Nullable Failure failure) {
    if (failure == null) {
      session.turns.execute(() -> onReturn(run));
      return;
    }
    var verdict = session.recovery.judge(failure);
    session.turns.execute(() -> onFailure(run, failure, verdict));
  }

  private void onReturn(Run<K, V> run) {
    var feed = run.feed;
    lent = null;
    feed.lent = null;
    feed.next = run.reached(feed.next);
    entriesLeft -= run.passed();
    if (run.spent() || !feed.flowing) {
      session.fetcher.dropFirstRun(feed);
    }
    session.traffic.review(feed);
  }

  private void onFailure(Run<K, V> run, Failure failure, Recovery.Verdict verdict) {
    var feed = run.feed;
    long offset = failure.position().offset();
    if (verdict instanceof Recovery.Retry retry) {
      feed.countFailures(offset, failure.attempt());
      feed.setback = Setback.after(feed.setback, offset, retry, session.clock.nowMs());
      session.traffic.backOff(feed, retry.after());
    } else if (verdict instanceof Recovery.Stop stop) {
      if (session.plan.atMostOnce() && failure.reason() == ReadFailedException.Reason.HANDLER) {
        run.pass();
      }
      session.traffic.stop(feed, stop.why());
    } else if (verdict instanceof Recovery.Park park) {
      var ticket = setAside(run, failure);
      session.turns.after(
          park.stored(),
          stored -> close(ticket, true),
          why -> {
            close(ticket, session.plan.atMostOnce());
            session.traffic.stop(feed, (ReadFailedException) why);
          });
    } else if (verdict instanceof Recovery.Replace replace) {
      session.committer.accept(setAside(run, failure), replace.letters());
    } else {
      run.pass();
    }
    onReturn(run);
  }

  private Ticket<K, V> setAside(Run<K, V> run, Failure failure) {
    var feed = run.feed;
    feed.next = run.finished(feed.next);
    run.pass();
    var ticket =
        new Ticket<>(feed, failure.position().offset(), failure.entries(), run.reached(feed.next));
    issue(ticket);
    return ticket;
  }

  /** Moves a feed past entries, which hold back its finished prefix until they are closed. */
  void issue(Ticket<K, V> ticket) {
    var feed = ticket.feed;
    ticket.before = feed.next;
    feed.next = ticket.after;
    feed.tickets.add(ticket);
    feed.openTickets++;
    openTickets++;
    heldTickets++;
    session.ledger.touch(feed);
  }

  /** Finishes or returns a ticket, unless it is closed already. */
  void close(Ticket<K, V> ticket, boolean finished) {
    if (!ticket.open()) {
      return;
    }
    var feed = ticket.feed;
    ticket.state = finished ? Ticket.State.FINISHED : Ticket.State.RETURNED;
    feed.openTickets--;
    openTickets--;
    if (!finished) {
      feed.returnedTickets++;
    }
    while (!feed.tickets.isEmpty() && feed.tickets.element().state == Ticket.State.FINISHED) {
      feed.tickets.remove();
      heldTickets--;
    }
    session.traffic.reviewLater(feed);
  }

  /** Takes a quiet feed back to its finished prefix. */
  void fallBack(Feed<K, V> feed) {
    feed.next = feed.finished();
    for (var ticket : feed.tickets) {
      entriesLeft += ticket.entries;
    }
    heldTickets -= feed.tickets.size();
    feed.tickets.clear();
    feed.returnedTickets = 0;
  }
}
