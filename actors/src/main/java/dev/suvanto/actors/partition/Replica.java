package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.count.Traffic;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.replication.Turn;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.log.Flush;
import dev.suvanto.persistence.log.Install;
import dev.suvanto.persistence.log.Log;
import java.io.IOException;

/**
 * A partition's open log, whether it leads, follows or waits: when it is forced, and how much of it
 * is known to be acknowledged. Retention and compaction stay below that high watermark.
 */
final class Replica {
  private final PartitionId id;
  private final Log log;
  private final LogHandle files;
  private final Host host;
  private final Address<Command> self;
  private final Upkeep upkeep;
  private final Traffic traffic;
  private final Alarm flushAlarm;
  private final OpenSegments.Place place;
  private TopicSettings settings;
  private long highWatermark;
  private boolean flushing;

  /** What lies before this is forced at once, whatever the topic's durability. */
  private long forceOffset;

  private boolean appended;

  /**
   * Whether a segment has been sealed for its files, of which the last closes once it is forced.
   */
  private boolean freeingFiles;

  Replica(
      PartitionId id,
      Log log,
      LogHandle files,
      TopicSettings settings,
      Host host,
      Address<Command> self) {
    this.id = id;
    this.log = log;
    this.files = files;
    this.settings = settings;
    this.host = host;
    this.self = self;
    traffic = host.counts().of(id.topicId()).orElseGet(Traffic::apart);
    upkeep = new Upkeep(id, log, host, self);
    flushAlarm = new Alarm(host.stage().clock(), () -> self.tell(new Command.FlushDue()));
    place = host.openSegments().new Place(() -> later(this::makeRoom));
    highWatermark = cleanedOffset();
  }

  PartitionId id() {
    return id;
  }

  Host host() {
    return host;
  }

  Log log() {
    return log;
  }

  Traffic traffic() {
    return traffic;
  }

  Upkeep upkeep() {
    return upkeep;
  }

  TopicSettings settings() {
    return settings;
  }

  /** Runs work on the partition's thread. Any thread may call it. */
  void later(Turn turn) {
    self.tell(new Command.Take(turn));
  }

  /**
   * Says that a read has failed. Any thread may call it.
   *
   * @param reader is told why, or to ask another node if the log is damaged and there is one
   */
  void unreadable(Throwable cause, Address<Fault> reader) {
    failedCheck(StorageFaults.refusal(id, cause), reader);
  }

  void failedCheck(Fault fault, Address<Fault> reader) {
    self.tell(new Command.Unreadable(this, fault, reader));
  }

  long highWatermark() {
    return highWatermark;
  }

  /** What has been cleaned was stable, even if a power cut has since taken a marker. */
  long stableOffset() {
    return Math.max(
        log.transactions().stableOffset(highWatermark), Math.min(highWatermark, cleanedOffset()));
  }

  /** Retention or compaction has been at what lies before this, so it cannot be truncated. */
  long cleanedOffset() {
    return Math.max(log.startOffset(), log.snapshot().endOffset());
  }

  /** Nothing counts as held until the loss of the whole folder would be noticed. */
  long appendedOffset() {
    return files.isListed() ? log.endOffset() : 0;
  }

  long durableOffset() {
    return files.isListed() ? log.durableOffset() : 0;
  }

  /** The end of what is as durable here as the topic asks. */
  long storedOffset() {
    return settings.diskDurability() ? durableOffset() : appendedOffset();
  }

  /** Whether that moved the watermark. */
  boolean raiseWatermark(long offset) {
    if (offset <= highWatermark) {
      return false;
    }
    highWatermark = offset;
    log.transactions().acknowledge(offset);
    upkeep.grew(settings);
    return true;
  }

  /** Call {@link #keepForcing} in the same turn. */
  void append(Batch batch, long appendMs) throws IOException {
    log.append(batch, appendMs);
    appended = true;
  }

  long forceOffset() {
    return forceOffset;
  }

  /** Call {@link #keepForcing} in the same turn. */
  void forceBefore(long offset) {
    forceOffset = Math.max(forceOffset, offset);
  }

  void truncateTo(long offset) throws IOException {
    log.truncateTo(offset);
    highWatermark = Math.min(highWatermark, log.endOffset());
    forceOffset = Math.min(forceOffset, log.endOffset());
  }

  void install(Install finished) throws IOException {
    log.install(finished);
    highWatermark = cleanedOffset();
    upkeep.grew(settings);
  }

  void configure(TopicSettings changed) {
    settings = changed;
    log.configure(host.settings().logSettings(changed));
    flushAlarm.clear();
    keepForcing();
  }

  /** Applies retention, and calls for the compactor and the mover if it is time. */
  void review() throws IOException {
    upkeep.review(settings, stableOffset());
    if (upkeep.awaitsFlush()) {
      flush();
    }
  }

  /** Sees to it that what has been appended gets forced, at once if an answer waits for that. */
  void keepForcing() {
    if (appended && !place.use(host.stage().clock().nowMs())) {
      seal();
    }
    appended = false;
    if (settings.diskDurability()
        || freeingFiles
        || log.durableOffset() < forceOffset
        || !files.isListed()) {
      flush();
    } else if (!flushing && !flushAlarm.isSet() && log.needsFlush()) {
      flushAlarm.ringWithin(settings.flushMs());
    }
  }

  void onFlushDue() {
    flushAlarm.clear();
    flush();
  }

  void onFlushed(Flush flush) {
    flushing = false;
    log.endFlush(flush);
    if (upkeep.awaitsFlush()) {
      upkeep.grew(settings);
    }
  }

  void onFlushFailed() {
    flushing = false;
  }

  /** Whether a force is running, during which the log must stay open. */
  boolean isFlushing() {
    return flushing;
  }

  void stop() {
    flushAlarm.clear();
    upkeep.stop();
    place.leave();
  }

  private void makeRoom() {
    if (place.leave()) {
      seal();
      keepForcing();
    }
  }

  private void seal() {
    log.roll();
    freeingFiles = true;
  }

  /** One force at a time covers all that has arrived, while appending goes on. */
  private void flush() {
    if (flushing || !(log.needsFlush() || appendedOffset() < log.endOffset())) {
      return;
    }
    var flush = log.beginFlush();
    flushing = true;
    freeingFiles = false;
    host.stage().executor(Lane.DISK).execute(() -> self.tell(force(flush)));
  }

  private Command force(Flush flush) {
    try {
      var clock = host.stage().clock();
      long begunNs = clock.monotonicNs();
      flush.force();
      host.counts().forces.add(clock.monotonicNs() - begunNs);
      files.list();
      return new Command.Flushed(flush);
    } catch (IOException | RuntimeException e) {
      return new Command.FlushFailed(e);
    }
  }
}
