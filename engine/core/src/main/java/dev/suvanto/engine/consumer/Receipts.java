package dev.suvanto.engine.consumer;

import dev.suvanto.Position;
import dev.suvanto.Receipt;
import dev.suvanto.Subscription;
import dev.suvanto.SuvantoException;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The entries that a group's stream has emitted, until they come back or the stream is gone. */
final class Receipts<K, V> {
  private final Session<K, V> session;

  // Changed only in turns.
  private long finishedCount;
  private boolean writtenOff;
  private boolean finishedTooLate;

  Receipts(Session<K, V> session) {
    this.session = session;
  }

  /** A receipt for the run's present record. For the stream's thread. */
  Receipt issue(Run<K, V> run) {
    var ticket = run.defer();
    session.turns.execute(
        () -> {
          session.dispatcher.issue(ticket);
          if (writtenOff) {
            session.dispatcher.close(ticket, session.plan.atMostOnce());
          }
        });
    return new Issued(ticket);
  }

  /** In a turn: nothing more will come back, so the member leaves now. */
  void writeOff() {
    writtenOff = true;
    session.drain(null);
    for (var feed : session.holdings.feeds()) {
      for (var ticket : List.copyOf(feed.tickets)) {
        session.dispatcher.close(ticket, session.plan.atMostOnce());
      }
    }
  }

  /**
   * In a turn: the source has ended, but entries may still be on their way to the sink. The sink
   * says when no more can come; a stream that has no such sink is given up on in the end.
   */
  void awaitRest() {
    session.drain(null);
    long countBefore = finishedCount;
    var timer =
        session.clock.schedule(
            countBefore == 0 ? session.settings.streamGrace() : session.plan.deadline,
            () -> session.whileRunning(() -> onGraceOver(countBefore)));
    session.done.whenComplete((nothing, failure) -> timer.cancel());
  }

  private void onGraceOver(long countBefore) {
    if (finishedCount == countBefore) {
      writeOff();
    } else {
      awaitRest();
    }
  }

  private void finish(Ticket<K, V> ticket) {
    if (ticket.state == Ticket.State.RETURNED) {
      finishedTooLate = true;
    }
    finishedCount++;
    session.dispatcher.close(ticket, true);
  }

  private final class Issued implements Receipt {
    private final Ticket<K, V> ticket;

    Issued(Ticket<K, V> ticket) {
      this.ticket = ticket;
      ticket.emitted = true;
    }

    @Override
    public Position position() {
      return ticket.feed.position(ticket.offset);
    }

    @Override
    public void finish() {
      session.turns.execute(() -> Receipts.this.finish(ticket));
    }

    @Override
    public void finishThrough() {
      session.turns.execute(
          () -> {
            if (ticket.open()) {
              ticket.feed.tickets.stream()
                  .takeWhile(earlier -> earlier != ticket)
                  .filter(earlier -> earlier.emitted)
                  .toList()
                  .forEach(earlier -> session.dispatcher.close(earlier, true));
            }
            Receipts.this.finish(ticket);
          });
    }

    @Override
    public Subscription subscription() {
      return session.handle;
    }

    @Override
    public CompletionStage<Void> endStream() {
      boolean late =
          session.turns.call(
              () -> {
                writeOff();
                return finishedTooLate;
              });
      return session
          .handle
          .done()
          .thenRun(
              () -> {
                if (late) {
                  throw new SuvantoException(
                      "%s had given up on its stream before the last entries were finished, so they will be read again. Raise suvanto.consumer.stream-grace."
                          .formatted(session.plan.subject()));
                }
              });
    }

    @Override
    public String toString() {
      return "Receipt[" + position() + "]";
    }
  }
}
