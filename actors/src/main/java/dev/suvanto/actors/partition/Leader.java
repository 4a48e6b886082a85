package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.log.Admission;
import dev.suvanto.persistence.log.Flush;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.storage.DiskFullException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * A partition's open log under one leader epoch: what is appended, when it is forced, and when it
 * counts. The high watermark is the end of what is as durable as the topic asks. Nothing is
 * acknowledged or readable before the watermark has passed it.
 */
final class Leader {
  private record Unacknowledged(long baseOffset, long nextOffset, AppendListener listener) {}

  private final PartitionId id;
  private final int epoch;
  private final Log log;
  private final Host host;
  private final Clock clock;
  private final Address<Command> self;
  private final Readers readers;
  private final Upkeep upkeep;
  private final Alarm flushAlarm;
  private final Queue<Unacknowledged> unacknowledged = new ArrayDeque<>();
  private TopicSettings settings;
  private long highWatermark;
  private boolean flushing;

  Leader(
      PartitionId id,
      int epoch,
      Log log,
      TopicSettings settings,
      Host host,
      Address<Command> self) {
    this.id = id;
    this.epoch = epoch;
    this.log = log;
    this.settings = settings;
    this.host = host;
    this.self = self;
    clock = host.stage().clock();
    highWatermark = log.durableOffset();
    readers = new Readers(id, log, host);
    upkeep = new Upkeep(id, log, host, self);
    flushAlarm = new Alarm(clock, () -> self.tell(new Command.FlushDue()));
  }

  void append(Command.Append append) throws IOException {
    var batch = append.batch();
    if (append.leaderEpoch().orElse(epoch) != epoch) {
      append.refuse(fault(Kind.FENCED, "is in leader epoch " + epoch + ", not the writer's"));
      return;
    }
    if (batch.sizeBytes() > Batch.MAX_BYTES) {
      append.refuse(fault(Kind.TOO_LARGE, "takes no batch over " + Batch.MAX_BYTES + " bytes"));
      return;
    }
    var admission = log.admit(batch);
    if (admission instanceof Admission.Next) {
      write(append);
    } else if (admission instanceof Admission.Duplicate duplicate) {
      accept(append, duplicate.baseOffset());
    } else if (admission instanceof Admission.Fenced) {
      append.refuse(fault(Kind.FENCED, "has heard from a later epoch of this producer"));
    } else {
      append.refuse(fault(Kind.OUT_OF_SEQUENCE, "did not expect sequence " + batch.baseSequence()));
    }
  }

  void fetch(Command.Fetch fetch) {
    readers.fetch(fetch, status());
  }

  void cancel(Command.Fetch fetch) {
    readers.cancel(fetch);
  }

  void configure(TopicSettings changed) throws IOException {
    settings = changed;
    log.configure(host.settings().logSettings(changed));
    flushAlarm.clear();
    advance();
    review();
  }

  void onFlushDue() {
    flushAlarm.clear();
    flush();
  }

  void onFlushed(Flush flush) {
    flushing = false;
    log.endFlush(flush);
    advance();
  }

  void onFlushFailed() {
    flushing = false;
  }

  /** Applies retention, and calls for the compactor if it is time. */
  void review() throws IOException {
    upkeep.review(settings, stableOffset());
    readers.logTrimmed(status());
  }

  PartitionStatus deleteBefore(long offset) throws IOException {
    if (offset > stableOffset()) {
      throw fault(Kind.INVALID, "ends at " + stableOffset() + ", and cannot start at " + offset);
    }
    log.deleteBefore(offset);
    review();
    return status();
  }

  PartitionStatus status() {
    var snapshot = log.snapshot();
    return new PartitionStatus(
        epoch,
        log.startOffset(),
        stableOffset(),
        highWatermark,
        log.endOffset(),
        log.sizeBytes(),
        snapshot.endOffset(),
        snapshot.tombstoneHorizon(),
        log.historyStartMs());
  }

  Readers readers() {
    return readers;
  }

  Upkeep upkeep() {
    return upkeep;
  }

  TopicSettings settings() {
    return settings;
  }

  /** Whether a force is running, during which the log must stay open. */
  boolean isFlushing() {
    return flushing;
  }

  /** Ends this leadership. Unacknowledged writers are told why; waiting readers are handed back. */
  List<Command.Fetch> resign(Fault why) {
    flushAlarm.clear();
    upkeep.stop();
    while (!unacknowledged.isEmpty()) {
      unacknowledged.remove().listener().failed(why);
    }
    return readers.dismiss();
  }

  long stableOffset() {
    return Math.min(highWatermark, log.firstOpenTransactionOffset().orElse(highWatermark));
  }

  private void write(Command.Append append) throws IOException {
    var batch = append.batch();
    batch.assign(log.endOffset(), epoch);
    try {
      log.append(batch, clock.nowMs());
    } catch (DiskFullException e) {
      append.refuse(StorageFaults.refusal(id, e));
      return;
    }
    readers.appended(batch);
    accept(append, batch.baseOffset());
  }

  private void accept(Command.Append append, long baseOffset) {
    var batch = append.batch();
    long nextOffset = baseOffset + (batch.nextOffset() - batch.baseOffset());
    unacknowledged.add(new Unacknowledged(baseOffset, nextOffset, append.listener()));
    append.listener().taken();
    advance();
  }

  /** Moves the watermark as far as it may go, and sees to it that the rest gets forced. */
  private void advance() {
    long reached = settings.diskDurability() ? log.durableOffset() : log.endOffset();
    if (settings.diskDurability()) {
      flush();
    }
    if (reached > highWatermark) {
      highWatermark = reached;
      readers.advanced(this::status, highWatermark);
      upkeep.grew(settings);
    }
    while (!unacknowledged.isEmpty() && unacknowledged.element().nextOffset() <= highWatermark) {
      var stored = unacknowledged.remove();
      stored.listener().stored(stored.baseOffset(), epoch);
    }
    if (!flushing && !flushAlarm.isSet() && log.needsFlush()) {
      flushAlarm.ringWithin(settings.flushMs());
    }
  }

  /** One force at a time covers all that has arrived, while appending goes on. */
  private void flush() {
    if (flushing || !log.needsFlush()) {
      return;
    }
    var flush = log.beginFlush();
    flushing = true;
    host.stage().executor(Lane.DISK).execute(() -> self.tell(force(flush)));
  }

  private static Command force(Flush flush) {
    try {
      flush.force();
      return new Command.Flushed(flush);
    } catch (IOException | RuntimeException e) {
      return new Command.FlushFailed(e);
    }
  }

  private Fault fault(Kind kind, String what) {
    return new Fault(kind, "Partition " + id + " " + what + ". Nothing was changed.");
  }
}
