package dev.suvanto.engine.consumer;

import static java.util.Objects.requireNonNull;

import dev.suvanto.Entry;
import dev.suvanto.ReadFailedException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.engine.TopicBinding;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.RecordCursor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One fetch's records, as a cursor. It is lent to a {@link Target}, which reads it on one thread at
 * a time and ends the loan with {@link #giveBack} or {@link #fail}. A run that comes back unread is
 * lent again, and goes on where it was.
 */
final class Run<K, V> {
  final Feed<K, V> feed;
  final long sizeBytes;

  /** The partition as it was when the run was fetched. */
  final PartitionStatus log;

  /** Whether it may be lent. At-most-once reading first waits for a commit. */
  boolean cleared;

  private final Dispatcher<K, V> lender;
  private final TopicBinding<K, V> topic;
  private final int partition;
  private final List<Batch> batches;
  private final LogPosition end;

  /** All before this is finished. Written for each entry, and read by the timer that commits. */
  private final AtomicLong finishedOffset;

  private volatile boolean halted;
  private int nextBatch;
  private @Nullable RecordCursor cursor;
  private boolean exhausted;

  /** Just past the last record that was taken, and past the last that is the target's concern. */
  private long takenOffset;

  private long passedOffset;
  private long collectedFrom;

  // Counted within one loan.
  private long lentOffset;
  private long quota;
  private long taken;
  private long passed;

  /** The records from {@code fromOffset} up to {@code end}; the batches may hold more. */
  Run(
      Dispatcher<K, V> lender,
      Feed<K, V> feed,
      FetchResult.Fetched fetched,
      long sizeBytes,
      long fromOffset,
      LogPosition end) {
    this.lender = lender;
    this.feed = feed;
    batches = fetched.batches();
    log = fetched.status();
    this.sizeBytes = sizeBytes;
    this.end = end;
    topic = feed.topic;
    partition = feed.id.index();
    takenOffset = fromOffset;
    passedOffset = fromOffset;
    finishedOffset = new AtomicLong(fromOffset);
  }

  /** Moves to the next record, unless the loan is over. */
  boolean next() {
    if (halted || taken == quota) {
      return false;
    }
    try {
      do {
        var records = cursor;
        while (records != null && records.next()) {
          long offset = records.offset();
          if (offset >= end.offset()) {
            break;
          }
          if (offset >= takenOffset) {
            takenOffset = offset + 1;
            taken++;
            return true;
          }
        }
      } while (openBatch());
    } catch (RuntimeException damage) {
      throw new Mishap(ReadFailedException.Reason.UNREADABLE, damage);
    }
    exhausted = true;
    return false;
  }

  private boolean openBatch() {
    while (nextBatch < batches.size()) {
      var batch = batches.get(nextBatch++);
      if (batch.nextOffset() > takenOffset) {
        cursor = batch.records();
        return true;
      }
    }
    cursor = null;
    return false;
  }

  boolean tookLast() {
    return takenOffset >= end.offset()
        || takenOffset >= batches.get(batches.size() - 1).nextOffset();
  }

  RecordCursor record() {
    return requireNonNull(cursor);
  }

  Entry<K, V> entry() {
    try {
      return topic.entry(partition, record());
    } catch (Throwable failure) {
      throw new Mishap(ReadFailedException.Reason.DECODING, failure);
    }
  }

  /** Takes the next entries. One that cannot be read fails on its own, at the next call. */
  List<Entry<K, V>> collect(int most) {
    var entries = new ArrayList<Entry<K, V>>();
    try {
      while (entries.size() < most && next()) {
        entries.add(entry());
      }
    } catch (Mishap mishap) {
      if (entries.isEmpty()) {
        throw mishap;
      }
      taken = passed + entries.size();
      takenOffset = entries.get(entries.size() - 1).offset() + 1;
      nextBatch = 0;
      cursor = null;
    }
    if (!entries.isEmpty()) {
      collectedFrom = entries.get(0).offset();
    }
    return Collections.unmodifiableList(entries);
  }

  /** All that has been taken is finished. */
  void finish() {
    pass();
    finishedOffset.setRelease(takenOffset);
  }

  /** The present record will be finished later, through a ticket that is still to be issued. */
  Ticket<K, V> defer() {
    pass();
    return new Ticket<>(
        feed, takenOffset - 1, 1, new LogPosition(takenOffset, epochAt(nextBatch - 1)));
  }

  /** Likewise for all that has been passed during this loan, under one ticket. */
  Ticket<K, V> deferPassed() {
    var after = spent() ? end : positionAt(batches, passedOffset, end.leaderEpoch());
    return new Ticket<>(feed, lentOffset, (int) passed, after);
  }

  void giveBack() {
    lender.giveBack(this, null);
  }

  /** Ends the loan, since what was taken last has failed. Not in a turn: it runs users' code. */
  void fail(Throwable thrown) {
    int count = (int) (taken - passed);
    long first = count == 0 ? passedOffset : count == 1 ? takenOffset - 1 : collectedFrom;
    lender.giveBack(
        this,
        new Failure(
            feed.position(first),
            count,
            thrown instanceof Mishap mishap ? mishap.reason : ReadFailedException.Reason.HANDLER,
            thrown instanceof Mishap mishap ? mishap.failure : Fault.unwrap(thrown),
            feed.failuresAt(first) + 1,
            () -> letters(feed.id, batches, first, takenOffset)));
  }

  /** A way to copy the present record later, on any thread. */
  Supplier<List<DeadLetter>> letterOfPresent() {
    var batch = batches.get(nextBatch - 1);
    var partitionId = feed.id;
    long offset = takenOffset - 1;
    return () -> letters(partitionId, List.of(batch), offset, offset + 1);
  }

  private static List<DeadLetter> letters(
      PartitionId partitionId, List<Batch> batches, long fromOffset, long toOffset) {
    var letters = new ArrayList<DeadLetter>();
    for (var batch : batches) {
      if (batch.nextOffset() > fromOffset && batch.baseOffset() < toOffset) {
        for (var record = batch.records(); record.next() && record.offset() < toOffset; ) {
          if (record.offset() >= fromOffset) {
            letters.add(DeadLetter.of(partitionId, record));
          }
        }
      }
    }
    return letters;
  }

  // The rest is for the lender.

  void lend(long entries) {
    lentOffset = passedOffset;
    quota = entries;
    taken = 0;
    passed = 0;
    halted = false;
  }

  /** Ends the loan after the present entry. Any thread may call it. */
  void halt() {
    halted = true;
  }

  boolean halted() {
    return halted;
  }

  /** Puts all that has been taken behind the run. */
  void pass() {
    passed = taken;
    passedOffset = takenOffset;
  }

  long passed() {
    return passed;
  }

  boolean spent() {
    return exhausted && passed == taken;
  }

  LogPosition end() {
    return end;
  }

  /** The position after what was passed, unless {@code known} is as far. */
  LogPosition reached(LogPosition known) {
    return spent() ? end : later(known, passedOffset);
  }

  /** The position after what was finished, unless {@code known} is as far. Safe during a loan. */
  LogPosition finished(LogPosition known) {
    return later(known, finishedOffset.getAcquire());
  }

  private LogPosition later(LogPosition known, long offset) {
    return offset > known.offset() ? positionAt(batches, offset, known.leaderEpoch()) : known;
  }

  private int epochAt(int batch) {
    return batches.get(batch).leaderEpoch();
  }

  /** An offset with the epoch of the record before it, which is what a cut is judged by. */
  static LogPosition positionAt(List<Batch> batches, long offset, int earlierEpoch) {
    for (int i = batches.size() - 1; i >= 0; i--) {
      if (batches.get(i).baseOffset() < offset) {
        return new LogPosition(offset, batches.get(i).leaderEpoch());
      }
    }
    return new LogPosition(offset, earlierEpoch);
  }

  /** Tells a record that cannot be read from a handler that fails. */
  private static final class Mishap extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ReadFailedException.Reason reason;
    private final Throwable failure;

    Mishap(ReadFailedException.Reason reason, Throwable failure) {
      super(null, failure, false, false);
      this.reason = reason;
      this.failure = failure;
    }
  }
}
