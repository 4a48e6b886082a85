package dev.suvanto.engine.consumer;

import dev.suvanto.Position;
import dev.suvanto.ReadFailedException;
import dev.suvanto.Receipt;
import dev.suvanto.Subscription;
import dev.suvanto.SuvantoException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;

/** The entries that a group's stream has emitted, until they come back or the stream is gone. */
final class Receipts<K, V> {
  final Unbooked<Issued> unbooked = new Unbooked<>(this::book);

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
    var issued =
        new Issued(run.defer(), session.plan.transforms ? run.letterOfPresent() : List::of);
    // A bounded stream ends with its last entry, whether or not another is pulled.
    if (unbooked.add(issued) || run.tookLast()) {
      session.turns.execute(() -> {});
    }
    return issued;
  }

  private void book(Issued issued) {
    session.dispatcher.issue(issued.ticket);
    if (writtenOff) {
      session.dispatcher.close(issued.ticket, session.plan.atMostOnce());
    }
    if (issued.wasFinishedEarly()) {
      finish(issued.ticket);
    }
  }

  /** In a turn: nothing more will come back, so the member leaves now. */
  void writeOff() {
    writtenOff = true;
    session.drain(null);
    for (var feed : session.holdings.feeds()) {
      for (var ticket : List.copyOf(feed.tickets)) {
        if (ticket.made == null) {
          session.dispatcher.close(ticket, session.plan.atMostOnce());
        }
      }
    }
  }

  /** Gives the committer what was made of a receipt's entry. It throws for a second time. */
  static void handIn(Receipt receipt, Yield made) {
    unused(receipt).handIn(made);
  }

  /**
   * Applies the error policy to a failed call for a receipt's entry. The stage says, on a handler
   * thread, whether to call again. Otherwise the entry has been dealt with.
   */
  static CompletionStage<Boolean> fail(Receipt receipt, Throwable cause, int attempt) {
    return unused(receipt).fail(cause, attempt);
  }

  /**
   * The stream will finish nothing more, so its member commits what was finished and leaves without
   * waiting for the rest. A receipt that a test has made up has no member to wait for.
   */
  static CompletionStage<Void> endStream(Receipt receipt) {
    return receipt instanceof Receipts<?, ?>.Issued issued
        ? issued.endStream()
        : CompletableFuture.completedFuture(null);
  }

  private static Receipts<?, ?>.Issued unused(Receipt receipt) {
    if (!(receipt instanceof Receipts<?, ?>.Issued issued) || !issued.awaitsRecords()) {
      throw new IllegalStateException(
          receipt
              + " is not an unused one of a transforming stream. Let each entry reach the end as one element, and make its several records there.");
    }
    return issued;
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
            countBefore == 0 && !session.plan.transforms
                ? session.settings.streamGrace()
                : session.plan.deadline,
            () -> session.whileRunning(() -> onGraceOver(countBefore)));
    session.done.whenComplete((nothing, failure) -> timer.cancel());
  }

  private void onGraceOver(long countBefore) {
    if (finishedCount == countBefore) {
      if (session.plan.transforms) {
        session.drain(
            new SuvantoException(
                "%s has stopped transforming, since nothing came out of its flow within its deadline, %,d ms. What was not committed will be read again."
                    .formatted(session.plan.subject(), session.plan.deadline.toMillis())));
      }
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
    settle(ticket);
  }

  private void settle(Ticket<K, V> ticket) {
    if (session.plan.transforms) {
      session.committer.accept(ticket, Yield.NOTHING);
    } else {
      session.dispatcher.close(ticket, true);
    }
  }

  private SuvantoException lateOutput(Position position) {
    return new SuvantoException(
        "%s got records for %s after its stream had finished that entry, so they were not written. Finish only entries that make no records."
            .formatted(session.plan.subject(), position));
  }

  final class Issued extends Unbooked.Link implements Receipt {
    private final Ticket<K, V> ticket;

    private final Supplier<List<DeadLetter>> letter;
    private volatile boolean used;

    Issued(Ticket<K, V> ticket, Supplier<List<DeadLetter>> letter) {
      this.letter = letter;
      this.ticket = ticket;
      ticket.emitted = true;
    }

    boolean awaitsRecords() {
      return !used && session.plan.transforms;
    }

    CompletionStage<Boolean> fail(Throwable cause, int attempt) {
      var verdict =
          session.recovery.judge(
              new Failure(
                  position(), 1, ReadFailedException.Reason.HANDLER, cause, attempt, letter));
      if (verdict instanceof Recovery.Retry retry) {
        var again = new CompletableFuture<Boolean>();
        session.turns.execute(() -> retryAfter(retry, again));
        return again.thenApplyAsync(Function.identity(), session.worker);
      }
      if (verdict instanceof Recovery.Stop stop) {
        used = true;
        session.whileRunning(
            () -> {
              if (ticket.open()) {
                session.dispatcher.close(ticket, false);
                session.traffic.stop(ticket.feed, stop.why());
              }
            });
      } else {
        handIn(verdict instanceof Recovery.Replace replace ? replace.letters() : Yield.NOTHING);
      }
      return CompletableFuture.completedFuture(false);
    }

    /** The source of a bounded run has ended before its last entries arrive, so those go on. */
    private void retryAfter(Recovery.Retry retry, CompletableFuture<Boolean> again) {
      var feed = ticket.feed;
      finishedCount++;
      if (!session.over()
          && (session.running() || session.plan.isBounded())
          && ticket.open()
          && feed.hold == Feed.Hold.OWNED
          && (feed.failure == null || feed.failure.position().offset() > ticket.offset)) {
        ticket.setback = Setback.after(ticket.setback, ticket.offset, retry, session.clock.nowMs());
        session.ledger.touch(feed);
        session.clock.schedule(retry.after(), () -> again.complete(true));
      } else {
        session.dispatcher.close(ticket, false);
        again.complete(false);
      }
    }

    void handIn(Yield made) {
      used = true;
      session.turns.execute(
          () -> {
            finishedCount++;
            if (ticket.made != null || ticket.state == Ticket.State.FINISHED) {
              session.drain(lateOutput(position()));
            }
            session.committer.accept(ticket, made);
          });
    }

    @Override
    public Position position() {
      return ticket.feed.position(ticket.offset);
    }

    @Override
    public void finish() {
      if (!finishEarly()) {
        session.turns.execute(() -> Receipts.this.finish(ticket));
      }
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
                  .forEach(Receipts.this::settle);
            }
            Receipts.this.finish(ticket);
          });
    }

    @Override
    public Subscription subscription() {
      return session.handle;
    }

    CompletionStage<Void> endStream() {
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
