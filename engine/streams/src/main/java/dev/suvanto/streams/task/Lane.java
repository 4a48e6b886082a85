package dev.suvanto.streams.task;

import static java.util.Objects.requireNonNull;

import dev.suvanto.Position;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.RecordCursor;
import dev.suvanto.streams.plan.Lineage;
import dev.suvanto.streams.progress.Checkpoint;
import dev.suvanto.streams.state.StateFailedException;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Records whose order no race decides: a source's partition, or what one task has written to a
 * partition of a repartition. Each has its own position and its own time.
 */
final class Lane {
  static final long NO_OFFSET = Long.MIN_VALUE;

  /**
   * What one fetch brought.
   *
   * @param tick when it came, as {@link Probes} counts
   */
  record Run(List<Batch> batches, long fromOffset, LogPosition next, long bytes, long tick) {}

  final Feed feed;
  final int origin;
  final Lineage lineage;
  private final Decoder decoder;
  private final InHand inHand;
  private final @Nullable Lookahead lookahead;
  private final boolean framed;
  private final Queue<Run> runs = new ArrayDeque<>();

  /** Where a bounded run ends, in terms of {@link #consumed}. */
  private final long end;

  LogPosition fetchFrom;
  long bufferedBytes;

  /** The lane halts before the record at this offset, which has failed before. */
  long barrier = NO_OFFSET;

  private long offset;
  private int leaderEpoch;
  private long count;
  private long seenMs;
  private long watermarkMs;
  private Frames.Mark mark;

  private @Nullable Iterator<Batch> batches;
  private @Nullable RecordCursor cursor;
  private int batchEpoch;
  private long fromOffset;

  /** Whether the cursor is on a record that is yet to be processed. */
  private boolean standing;

  /** Whether that record has been decoded into the fields below. */
  private boolean decoded;

  private @Nullable Object headKey;
  private @Nullable Object headValue;
  private long headTimestampMs;
  private long headMs;

  Lane(Feed feed, Checkpoint.Lane stored, Lineage lineage, long end, InHand inHand) {
    this.feed = feed;
    this.lineage = lineage;
    this.end = end;
    this.inHand = inHand;
    decoder = feed.decoder;
    lookahead = feed.newLookahead();
    framed = feed.entry.isRepartition();
    origin = stored.origin();
    offset = stored.offset();
    leaderEpoch = stored.leaderEpoch();
    fetchFrom = new LogPosition(offset, leaderEpoch);
    seenMs = stored.seenMs();
    watermarkMs = stored.watermarkMs();
    mark = new Frames.Mark(watermarkMs, stored.consumed(), stored.ended());
  }

  Checkpoint.Lane checkpoint() {
    return new Checkpoint.Lane(
        feed.key,
        feed.partition.topicId(),
        origin,
        offset,
        leaderEpoch,
        seenMs,
        watermarkMs,
        consumed(),
        ended());
  }

  LogPosition position() {
    return new LogPosition(offset, leaderEpoch);
  }

  /** How many records it has passed since the last call. */
  long takeCount() {
    long taken = count;
    count = 0;
    return taken;
  }

  Position headPosition() {
    return new Position(feed.place.topic(), feed.place.partition(), head().offset());
  }

  long seenMs() {
    return seenMs;
  }

  long watermarkMs() {
    return watermarkMs;
  }

  /** See {@link Lineage}. */
  long consumed() {
    return framed ? mark.consumed() : Math.max(offset, 0);
  }

  boolean ended() {
    return consumed() >= end && (!framed || mark.ended());
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  /**
   * The stream time of the next record, after a {@link #peek} that found one. One that was emitted
   * before its step had a watermark has the least time that a limit can let through.
   */
  long headMs() {
    return Math.max(headMs, Long.MIN_VALUE + 1);
  }

  long headTick() {
    return runs.element().tick();
  }

  boolean atBarrier() {
    return standing && head().offset() == barrier;
  }

  RecordCursor head() {
    return requireNonNull(cursor);
  }

  void add(Run run) {
    runs.add(run);
    bufferedBytes += run.bytes();
    fetchFrom = run.next();
  }

  /** The log was cut. What was processed stays so, and those offsets now hold other records. */
  void cutBackTo(LogPosition resumeAt) {
    if (fetchFrom.offset() > resumeAt.offset()) {
      forgetRuns();
      if (offset > resumeAt.offset()) {
        moveTo(resumeAt);
      }
      fetchFrom = position();
    }
  }

  void raiseWatermark(long timeMs) {
    if (timeMs > watermarkMs) {
      watermarkMs = timeMs;
      feed.timeMoved();
    }
  }

  /** Finds and decodes the next record, and says whether there is one that may be processed. */
  boolean peek() {
    if (!decoded) {
      drain(Long.MIN_VALUE, 1);
    }
    return decoded && !atBarrier();
  }

  /** Processes records up to a stream time, within one run, and says how many. */
  int drain(long limitMs, int most) {
    int done = 0;
    if (standing) {
      inHand.from(feed.place, head());
    }
    while (done < most && (standing || step(done == 0))) {
      var record = head();
      if (record.offset() == barrier) {
        break;
      }
      Object key;
      Object value;
      long timestampMs;
      if (decoded) {
        key = headKey;
        value = headValue;
        timestampMs = headTimestampMs;
      } else {
        try {
          key = decoder.key(record);
          value = decoder.value(record);
        } catch (Throwable e) {
          throw new RecordFailure(this, e, true, false);
        }
        try {
          timestampMs = decoder.timestampMs(record, key, value, seenMs);
        } catch (Throwable e) {
          throw new RecordFailure(this, e, false, false);
        }
      }
      long timeMs = framed ? Frames.streamTimeMs(record) : Math.max(watermarkMs, timestampMs);
      if (timeMs > limitMs || limitMs == Long.MIN_VALUE) {
        keep(key, value, timestampMs, timeMs);
        break;
      }
      process(key, value, timestampMs, timeMs);
      pass();
      done++;
      if (!framed && timestampMs > seenMs) {
        seenMs = timestampMs;
        raiseWatermark(timestampMs);
      }
    }
    return done;
  }

  /** Moves past the record at which the lane stands. */
  void pass() {
    offset = head().offset() + 1;
    leaderEpoch = batchEpoch;
    count++;
    standing = false;
    decoded = false;
  }

  /** Has the next record decoded anew, as a step that failed on it may have changed it. */
  void forgetHead() {
    decoded = false;
  }

  private void keep(@Nullable Object key, @Nullable Object value, long timestampMs, long timeMs) {
    headKey = key;
    headValue = value;
    headTimestampMs = timestampMs;
    headMs = timeMs;
    decoded = true;
  }

  private void process(
      @Nullable Object key, @Nullable Object value, long timestampMs, long timeMs) {
    inHand.take(timeMs);
    try {
      feed.flow.accept(key, value, timestampMs);
    } catch (StateFailedException e) {
      throw e;
    } catch (Throwable e) {
      throw new RecordFailure(this, e, false, inHand.hadEffect);
    } finally {
      inHand.drop();
    }
  }

  /** Moves the cursor to the next record of data, and takes in the marks on the way. */
  private boolean step(boolean intoNextRun) {
    while (true) {
      var record = cursor;
      if (record == null || !record.next()) {
        if (!nextBatch(intoNextRun)) {
          return false;
        }
        continue;
      }
      if (lookahead != null) {
        lookahead.step();
      }
      if (record.offset() < fromOffset) {
        continue;
      }
      if (framed && Frames.isMark(record)) {
        pass();
        count--;
        mark = Frames.markOf(record);
        raiseWatermark(mark.watermarkMs());
      } else if (!framed && record.offset() >= end) {
        offset = Math.max(offset, end);
        forgetRuns();
        return false;
      } else {
        if (feed.placement != null) {
          feed.placement.check(record);
        }
        standing = true;
        return true;
      }
    }
  }

  private boolean nextBatch(boolean intoNextRun) {
    cursor = null;
    while (batches == null || !batches.hasNext()) {
      if (batches != null) {
        var run = runs.remove();
        bufferedBytes -= run.bytes();
        moveTo(run.next());
        batches = null;
      }
      if (!intoNextRun || runs.isEmpty()) {
        return false;
      }
      batches = runs.element().batches().iterator();
      fromOffset = runs.element().fromOffset();
    }
    var batch = batches.next();
    batchEpoch = batch.leaderEpoch();
    cursor = batch.records();
    if (lookahead != null) {
      lookahead.enter(batch);
    }
    inHand.from(feed.place, cursor);
    return true;
  }

  private void moveTo(LogPosition position) {
    offset = position.offset();
    leaderEpoch = position.leaderEpoch();
  }

  private void forgetRuns() {
    runs.clear();
    bufferedBytes = 0;
    batches = null;
    cursor = null;
    standing = false;
    decoded = false;
  }
}
