package dev.suvanto.engine.producer;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.partition.AppendListener;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.Failures;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.batch.RawHeader;
import dev.suvanto.persistence.log.Log;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Stream;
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
  private final Node node;
  private final Clock clock;
  private final Callbacks handlers;
  private final SendBuffer buffer;
  private final Flood flood;
  private final long deliveryTimeoutMs;
  private final Consumer<SuvantoException> onFailure;

  private final Retries retries;
  private final Sequencer sequencer = new Sequencer();
  private final Deque<PendingBatch> queued = new ArrayDeque<>();
  private final Deque<PendingBatch> inFlight = new ArrayDeque<>();

  /** The last of {@link #queued}, while it still takes records. */
  private @Nullable PendingBatch open;

  /** Whether the next batch must wait: for the last to be sent, for an id, or for a pause. */
  private boolean busy;

  private int untaken;

  /** Rises whenever the batches in flight are given up, so that late answers are ignored. */
  private int round;

  /** Whether the open batch waits until it is full or awaited, or its turn has come. */
  private boolean gathering;

  private int lastBatchBytes;
  private @Nullable Cancellable deadlineTimer;
  private @Nullable SuvantoException ended;

  PartitionWriter(
      PartitionId partition,
      Node node,
      SendBuffer buffer,
      Flood flood,
      Duration deliveryTimeout,
      Duration leaderWait,
      Consumer<SuvantoException> onFailure) {
    this.partition = partition;
    this.node = node;
    this.buffer = buffer;
    this.flood = flood;
    this.onFailure = onFailure;
    clock = node.stage().clock();
    handlers = new Callbacks(node.stage());
    deliveryTimeoutMs = deliveryTimeout.toMillis();
    retries = new Retries(leaderWait.toMillis());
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
      var batch = open;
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

  synchronized List<Outcome> unsettled() {
    return Stream.concat(inFlight.stream(), queued.stream()).map(PendingBatch::outcome).toList();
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

  private PendingBatch openBatch(int recordBytes, TopicSettings settings) {
    if (ended != null) {
      throw ended;
    }
    // Batches come in runs of like sizes, so the last one's size saves growing the array.
    int likelyBytes = open != null ? PendingBatch.FULL_BYTES : lastBatchBytes + lastBatchBytes / 2;
    int expectedBytes = buffer.affordable(Math.min(likelyBytes, PendingBatch.FULL_BYTES));
    var batch =
        new PendingBatch(
            new Outcome(partition, handlers, this::sendNext),
            buffer,
            settings,
            Math.max(expectedBytes, recordBytes),
            clock.monotonicMs() + deliveryTimeoutMs);
    queued.add(batch);
    open = batch;
    flood.note(1, recordBytes);
    gathering = gathering || flood.queue(this::takeTurn);
    if (deadlineTimer == null) {
      watchDeadlineOf(batch);
    }
    return batch;
  }

  private boolean maySend() {
    var next = queued.peekFirst();
    return !busy
        && next != null
        && inFlight.size() < Log.RETAINED_BATCHES
        && (next == open
            ? untaken == 0 && (!gathering || next.outcome().isAwaited())
            : untaken == 0 || !retries.underWay());
  }

  private void takeTurn() {
    synchronized (this) {
      gathering = false;
    }
    sendNext();
  }

  private void sendNext() {
    Attempt sent = null;
    while (true) {
      int thisRound;
      synchronized (this) {
        if (sent != null && sent.ofRound == round) {
          busy = false;
        }
        if (!maySend()) {
          return;
        }
        busy = true;
        thisRound = round;
        sent = sequencer.needsId() ? null : takeOldest();
      }
      if (sent == null) {
        identify(thisRound);
        return;
      }
      sent.send();
    }
  }

  private Attempt takeOldest() {
    var batch = queued.remove();
    if (batch == open) {
      open = null;
      lastBatchBytes = batch.sizeBytes() - Batch.HEADER_BYTES;
    }
    if (batch.origin == null) {
      batch.origin = sequencer.next(batch.recordCount());
    }
    inFlight.add(batch);
    untaken++;
    batch.doubts++;
    retries.sent();
    return new Attempt(batch, batch.origin, round);
  }

  private void identify(int ofRound) {
    node.catalog()
        .newProducerId()
        .whenComplete(
            (id, failure) ->
                inRound(
                    ofRound,
                    () -> {
                      busy = false;
                      if (failure == null) {
                        sequencer.identify(id);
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

  private void onStored(PendingBatch batch, long baseOffset) {
    inFlight.remove(batch);
    retries.reset();
    batch.stored(baseOffset);
  }

  private void onFailed(Attempt attempt, Fault fault) {
    var batch = attempt.batch;
    var kind = fault.kind();
    if (kind == Fault.Kind.OUT_OF_SEQUENCE && batch == inFlight.peekFirst()) {
      // The log has forgotten this producer, or lost its last batches. It holds none of these.
      recall();
      queued.forEach(unnumbered -> unnumbered.origin = null);
      sequencer.restart();
    } else if (Retries.mayHelp(fault) || batch != inFlight.peekLast()) {
      recall();
      pause(retries.failed(fault, lacksNodes(fault), attempt.sentMs, clock.monotonicMs()));
    } else {
      // What was sent after a refused record is refused with it, so that none overtakes it.
      queued.addFirst(inFlight.removeLast());
      untaken = 0;
      failQueued(fault);
    }
  }

  /** Whether other nodes are missing, which is not worth the wait that a lone disk gets. */
  private boolean lacksNodes(Fault fault) {
    var topic = node.catalog().state().topic(partition.topicId());
    return fault.kind() == Fault.Kind.NOT_LEADER
        || (fault.kind() == Fault.Kind.UNAVAILABLE
            && topic.isPresent()
            && topic.get().partitions().get(partition.index()).replicas().size() > 1);
  }

  /** Puts the batches in flight back at the head of the queue. */
  private void recall() {
    round++;
    busy = false;
    untaken = 0;
    while (!inFlight.isEmpty()) {
      queued.addFirst(inFlight.removeLast());
    }
  }

  private void pause(long pauseMs) {
    busy = pauseMs > 0;
    if (busy && pauseMs != Retries.NO_MORE) {
      int thisRound = round;
      after(pauseMs, () -> inRound(thisRound, () -> busy = false));
    }
  }

  /** Giving up waits for the last answer, which may show that a batch was never written. */
  private void onAnswered() {
    var refusal = retries.answered();
    if (refusal != null) {
      recall();
      failQueued(refusal);
    }
  }

  private void failQueued(Throwable cause) {
    var first = queued.peekFirst();
    if (queued.stream().anyMatch(batch -> batch.doubts > 0)) {
      sequencer.restart();
    } else if (first != null && first.origin != null) {
      sequencer.rewindTo(first.origin);
    }
    var refused = Failures.beforeSending(cause);
    var unknown =
        new OutcomeUnknownException(
            "The record may or may not be in " + partition + ". " + refused.getMessage(), refused);
    for (var batch : queued) {
      var failure = batch.doubts > 0 ? unknown : refused;
      onFailure.accept(failure);
      batch.failed(failure);
    }
    queued.clear();
    open = null;
    retries.reset();
  }

  private void watchDeadlineOf(PendingBatch batch) {
    deadlineTimer = after(batch.deadlineMs() - clock.monotonicMs(), this::onDeadline);
  }

  private synchronized void onDeadline() {
    deadlineTimer = null;
    var oldest = inFlight.isEmpty() ? queued.peekFirst() : inFlight.peekFirst();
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
                .formatted(partition, deliveryTimeoutMs, retries.lastTrouble())));
  }

  private Cancellable after(long delayMs, Runnable task) {
    return clock.schedule(
        Duration.ofMillis(delayMs), () -> node.stage().executor(Lane.ENGINE).execute(task));
  }

  /** One try at storing one batch. */
  private final class Attempt implements AppendListener {
    private final PendingBatch batch;
    private final Origin origin;
    private final int ofRound;
    private final long sentMs = clock.monotonicMs();

    Attempt(PendingBatch batch, Origin origin, int ofRound) {
      this.batch = batch;
      this.origin = origin;
      this.ofRound = ofRound;
    }

    void send() {
      Batch bytes;
      try {
        bytes = batch.bytesFrom(origin);
      } catch (RuntimeException | LinkageError e) {
        failed(new Fault(Fault.Kind.INVALID, "A batch could not be compressed: " + e, e));
        return;
      }
      node.partitions().append(partition, bytes, OptionalInt.empty(), this);
    }

    @Override
    public void taken() {
      inRound(ofRound, () -> untaken--);
    }

    @Override
    public void stored(long baseOffset, int leaderEpoch) {
      answered(false, () -> onStored(batch, baseOffset));
    }

    @Override
    public void failed(Fault fault) {
      answered(fault.kind() != Fault.Kind.OUTCOME_UNKNOWN, () -> onFailed(this, fault));
    }

    private void answered(boolean refused, Runnable ifCurrent) {
      synchronized (PartitionWriter.this) {
        if (refused) {
          batch.doubts--;
        }
        if (ofRound == round) {
          ifCurrent.run();
        }
        onAnswered();
      }
      sendNext();
    }
  }
}
