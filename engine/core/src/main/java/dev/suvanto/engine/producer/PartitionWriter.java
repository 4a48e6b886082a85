package dev.suvanto.engine.producer;

import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.engine.Failures;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.RawHeader;
import dev.suvanto.persistence.log.Log;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one partition's records into batches and sees each to its outcome. Thread-safe.
 *
 * <p>A batch leaves as soon as the partition has <em>taken</em> the one before, long before that is
 * acknowledged. So an idle partition gets a lone record at once, and a busy one gets whatever came
 * meanwhile. Only in a {@link Flood} does a batch that nobody waits for gather until its turn,
 * since handing over many small ones would cost the sender most of its time. A full batch has
 * nothing to gain by waiting and leaves at once, which keeps a remote leader busy; its number stops
 * it from overtaking a refused one. When an answer is in doubt, all unacknowledged batches go again
 * with their old numbers, one at a time until one is stored; no more are in flight than the log
 * remembers, so it knows each one that it already has.
 */
final class PartitionWriter {
  private static final int RECORDS_PER_NOTE = 16;

  private final PartitionId partition;
  private final Wiring wiring;
  private final Clock clock;
  private final Callbacks handlers;
  private final Flood flood;
  private final Author author;
  private final Retries retries;
  private final Sequencer sequencer = new Sequencer();
  private final Backlog backlog = new Backlog();

  /** Whether the next batch must wait: for the last to be sent, for an id, or for a pause. */
  private boolean busy;

  private int untaken;

  /** Rises whenever the batches in flight are given up, so that late answers are ignored. */
  private int round;

  /** Whether the open batch waits until it is full or awaited, or its turn has come. */
  private boolean gathering;

  /** Whether a batch has filled up since the last turn, so that the open one is likely to. */
  private boolean filling;

  private @Nullable Cancellable deadlineTimer;
  private @Nullable SuvantoException ended;

  /** Set when it is sealed, and completed when the backlog is empty. */
  private @Nullable CompletableFuture<Void> drained;

  PartitionWriter(PartitionId partition, Wiring wiring, Flood flood, Author author) {
    this.partition = partition;
    this.wiring = wiring;
    this.flood = flood;
    this.author = author;
    clock = wiring.clock();
    handlers = new Callbacks(wiring.node().stage());
    retries = new Retries(wiring.leaderWaitMs());
  }

  /** Copies the record into a batch, or throws why it is refused. */
  Receipt add(
      long timestampMs,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<RawHeader> headers,
      int maxBytes,
      TopicSettings settings) {
    Receipt receipt;
    synchronized (this) {
      var batch = backlog.open();
      if (batch == null || !batch.hasRoomFor(maxBytes)) {
        batch = openBatch(maxBytes, settings);
      }
      receipt =
          batch.add(
              timestampMs == Encoded.NOW ? flood.nowMs() : timestampMs,
              key,
              value,
              headers,
              maxBytes);
      if (batch.recordCount() % RECORDS_PER_NOTE == 0) {
        flood.note(RECORDS_PER_NOTE, maxBytes);
      }
      // Whatever frees a waiting batch sends it, so only a new batch can give cause to send.
      if (!receipt.openedItsBatch() || !maySend()) {
        return receipt;
      }
    }
    sendNext();
    return receipt;
  }

  /** Queues a whole batch, or throws why it is refused. */
  Outcome add(BatchBuilder records, TopicSettings settings) {
    PendingBatch batch;
    synchronized (this) {
      checkOpen();
      batch = enqueue(records, records.sizeBytes(), settings, false);
    }
    sendNext();
    return batch.outcome();
  }

  synchronized List<Outcome> unsettled() {
    return backlog.outcomes();
  }

  /** Starts no more batches, and completes, on any thread, when all have their outcomes. */
  CompletionStage<Void> seal(SuvantoException why) {
    var empty = new CompletableFuture<Void>();
    synchronized (this) {
      if (ended == null) {
        ended = why;
      }
      drained = empty;
      gathering = false;
    }
    sendNext();
    return empty;
  }

  /** Tells the position after the last acknowledged record, if there is one. */
  synchronized void written(BiConsumer<PartitionId, LogPosition> listener) {
    backlog.written().ifPresent(end -> listener.accept(partition, end));
  }

  /** Fails all that is unsettled, and all that is sent later. */
  synchronized void end(SuvantoException why) {
    ended = why;
    if (deadlineTimer != null) {
      deadlineTimer.cancel();
    }
    recall();
    failQueued(why);
  }

  private void checkOpen() {
    if (ended != null) {
      throw ended;
    }
  }

  private PendingBatch openBatch(int recordBytes, TopicSettings settings) {
    checkOpen();
    filling = backlog.open() != null;
    int expectedBytes = Math.max(wiring.buffer().affordable(backlog.likelyBytes()), recordBytes);
    var batch =
        enqueue(
            new BatchBuilder(expectedBytes), Batch.HEADER_BYTES + expectedBytes, settings, true);
    flood.note(1, recordBytes);
    gathering = gathering || flood.queue(this::takeTurn);
    return batch;
  }

  private PendingBatch enqueue(
      BatchBuilder records, int reservedBytes, TopicSettings settings, boolean takesMore) {
    var batch =
        new PendingBatch(
            new Outcome(partition, handlers, this::sendNext),
            wiring.buffer(),
            settings,
            author.transactional() ? records.transactional() : records,
            reservedBytes,
            clock.monotonicMs() + wiring.deliveryTimeoutMs());
    backlog.add(batch, takesMore);
    if (deadlineTimer == null && !author.transactional()) {
      watchDeadlineOf(batch);
    }
    return batch;
  }

  private boolean maySend() {
    var next = backlog.nextToSend();
    return !busy
        && next != null
        && backlog.countInFlight() < Log.RETAINED_BATCHES
        && ((next == backlog.open() && drained == null)
            ? untaken == 0 && (!gathering || next.outcome().isAwaited())
            : untaken == 0 || !retries.underWay());
  }

  private void takeTurn() {
    synchronized (this) {
      // Cutting it short would waste most of its array. It leaves at the next turn, if not before.
      gathering = filling && flood.queue(this::takeTurn);
      filling = false;
    }
    sendNext();
  }

  private void sendNext() {
    Attempt sent = null;
    CompletableFuture<Void> empty;
    while (true) {
      int thisRound;
      synchronized (this) {
        if (sent != null && sent.round() == round) {
          busy = false;
        }
        if (!maySend()) {
          empty = drained != null && backlog.oldest() == null ? drained : null;
          break;
        }
        busy = true;
        thisRound = round;
        sent = sequencer.needsId() ? null : takeOldest();
      }
      if (sent == null) {
        identify(thisRound);
        return;
      }
      sent.send(wiring.node().partitions(), partition);
    }
    if (empty != null) {
      empty.complete(null);
    }
  }

  private Attempt takeOldest() {
    var batch = backlog.launch();
    if (batch.origin == null) {
      batch.origin = sequencer.next(batch.recordCount());
    }
    untaken++;
    batch.doubts++;
    retries.sent();
    return new Attempt(this, batch, batch.origin, round, clock.monotonicMs());
  }

  private void identify(int ofRound) {
    author
        .firstOrigin()
        .apply(partition)
        .whenComplete(
            (origin, failure) ->
                inRound(
                    ofRound,
                    () -> {
                      busy = false;
                      if (failure == null) {
                        sequencer.identify(origin);
                      } else {
                        failQueued(failure);
                      }
                    }));
  }

  private void inRound(int ofRound, Runnable change) {
    synchronized (this) {
      if (ofRound != round) {
        return;
      }
      change.run();
    }
    sendNext();
  }

  void taken(Attempt attempt) {
    inRound(attempt.round(), () -> untaken--);
  }

  /** Counts an answer, and acts on it, under the lock, unless its try has been given up. */
  void answered(Attempt attempt, boolean refused, Runnable ifCurrent) {
    synchronized (this) {
      if (refused) {
        attempt.batch().doubts--;
      }
      if (attempt.round() == round) {
        ifCurrent.run();
      }
      // Giving up waits for the last answer, which may show that a batch was never written.
      var refusal = retries.answered();
      if (refusal != null) {
        recall();
        failQueued(refusal);
      }
    }
    sendNext();
  }

  void onStored(PendingBatch batch, long baseOffset, int leaderEpoch) {
    backlog.stored(batch, new LogPosition(baseOffset + batch.recordCount(), leaderEpoch));
    retries.reset();
    batch.stored(baseOffset);
  }

  void onFailed(Attempt attempt, Fault fault) {
    var batch = attempt.batch();
    if (fault.isGap() && batch == backlog.oldest()) {
      // The log has forgotten this producer, or lost its last batches. It holds none of these.
      recall();
      if (author.transactional()) {
        failQueued(
            new Fault(
                Fault.Kind.CONFLICT, partition + " has lost the transaction's earlier records."));
      } else {
        backlog.forgetNumbers();
        sequencer.restart();
      }
    } else if (author.transactional() && !Retries.mayHelp(fault)) {
      recall();
      failQueued(fault);
    } else if (Retries.mayHelp(fault) || !backlog.isNewestInFlight(batch)) {
      recall();
      boolean turnedAway = wiring.lacksNodes(partition, fault);
      pause(retries.failed(fault, turnedAway, attempt.sentMs(), clock.monotonicMs()));
    } else {
      // What was sent after a refused record is refused with it, so that none overtakes it.
      backlog.recallNewest();
      untaken = 0;
      failQueued(fault);
    }
  }

  /** Puts the batches in flight back at the head of the queue. */
  private void recall() {
    round++;
    busy = false;
    untaken = 0;
    backlog.recallAll();
  }

  private void pause(long pauseMs) {
    busy = pauseMs > 0;
    if (busy && pauseMs != Retries.NO_MORE) {
      int thisRound = round;
      wiring.after(pauseMs, () -> inRound(thisRound, () -> busy = false));
    }
  }

  private void failQueued(Throwable cause) {
    var refused = Failures.beforeSending(cause);
    if (author.transactional()) {
      ended = refused;
    }
    backlog.failQueued(refused, partition, sequencer, author.onFailure());
    retries.reset();
  }

  private void watchDeadlineOf(PendingBatch batch) {
    deadlineTimer = wiring.after(batch.deadlineMs() - clock.monotonicMs(), this::onDeadline);
  }

  private synchronized void onDeadline() {
    deadlineTimer = null;
    var oldest = backlog.oldest();
    if (oldest == null) {
      return;
    }
    if (oldest.deadlineMs() > clock.monotonicMs()) {
      watchDeadlineOf(oldest);
      return;
    }
    recall();
    failQueued(
        new Fault(
            Fault.Kind.UNAVAILABLE,
            "%s has acknowledged nothing within suvanto.producer.delivery-timeout, %,d ms. %s"
                .formatted(partition, wiring.deliveryTimeoutMs(), retries.lastTrouble())));
  }
}
