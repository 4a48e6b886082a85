package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Marker;
import dev.suvanto.persistence.log.Admission;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.storage.DiskFullException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A replica that leads, for one epoch: what is appended, and when it counts. The high watermark is
 * the end of what is as durable as the topic asks on every in-sync replica. Nothing is acknowledged
 * or readable before the watermark has passed it.
 */
final class Leader implements TransactionGate.Owner {
  /** How long a request that cannot wait for ever waits for other replicas. */
  private static final long PATIENCE_MS = 5_000;

  private record Unacknowledged(long baseOffset, long nextOffset, Command.Append append) {}

  private final PartitionId id;
  private final int epoch;
  private final Replica replica;
  private final Log log;
  private final Clock clock;
  private final Readers readers;
  private final Followers followers;
  private final TransactionGate gate;
  private final Address<Command.Request> again;
  private final Queue<Unacknowledged> unacknowledged = new ArrayDeque<>();
  private final Promises promises = new Promises();

  /** Reads that wait for a new leader to be readable, and writes that wait for a hand-over. */
  private final List<Command.Request> held = new ArrayList<>();

  private final Alarm patience;
  private final HandOver handOver;

  /** Reads are held until the watermark is here. */
  private long readableOffset;

  private @Nullable Cuts cuts;
  private boolean readable;
  private boolean resigned;

  /** {@code again} serves, there and then, a request that has had to wait. */
  Leader(Replica replica, Assignment assignment, Address<Command.Request> again) {
    this.replica = replica;
    this.again = again;
    id = replica.id();
    epoch = assignment.info().leaderEpoch();
    log = replica.log();
    clock = replica.host().stage().clock();
    readableOffset = log.endOffset();
    readers = new Readers(replica, again);
    followers = new Followers(replica, assignment, readers, this::advance);
    patience = new Alarm(clock, () -> replica.later(this::onPatienceOver));
    handOver = new HandOver(replica, this::serveHeld);
    gate = new TransactionGate(replica, this, again);
  }

  int epoch() {
    return epoch;
  }

  Readers readers() {
    return readers;
  }

  Cuts cuts() {
    if (cuts == null) {
      cuts = new Cuts(replica, epoch, this::advance);
    }
    return cuts;
  }

  Followers followers() {
    return followers;
  }

  /**
   * Appends wait during a hand-over. Reads wait at first: the last leader may have shown anything
   * up to this epoch's start, and no answer may say less. Nor should one lack a transaction that
   * was committed, only because its marker had not arrived.
   */
  boolean mustHold(Command.Request request) {
    return request instanceof Command.Append ? handOver.isUnderWay() : !readable && request.reads();
  }

  void hold(Command.Request request) {
    held.add(request);
    patience.ringWithin(PATIENCE_MS);
  }

  void append(Command.Append append) throws IOException {
    var batch = append.batch();
    if (append.leaderEpoch().orElse(epoch) != epoch) {
      append.refuse(fault(Kind.FENCED, "is in leader epoch " + epoch + ", not the writer's"));
      return;
    }
    // A journal's records name each other's offsets, so each batch must lie just where it says.
    if (id.isJournal()
        && (append.leaderEpoch().isEmpty() || batch.baseOffset() != log.endOffset())) {
      append.refuse(
          fault(Kind.INVALID, "is a journal, and takes only what continues its entities"));
      return;
    }
    if (batch.sizeBytes() > Batch.MAX_BYTES) {
      append.refuse(fault(Kind.TOO_LARGE, "takes no batch over " + Batch.MAX_BYTES + " bytes"));
      return;
    }
    if (batch.hasProducer() ? batch.isControl() : batch.isTransactional()) {
      append.refuse(
          fault(
              Kind.INVALID,
              "takes a transaction's data only from a producer, and its markers only from a coordinator"));
      return;
    }
    if (gate.queues(append)) {
      return;
    }
    var admission = log.admit(batch);
    if (admission instanceof Admission.Duplicate duplicate) {
      accept(append, duplicate.baseOffset());
    } else if (admission instanceof Admission.Fenced) {
      append.refuse(fault(Kind.FENCED, "has heard from a later epoch of this producer"));
    } else if (!followers.areEnough()) {
      append.refuse(followers.tooFew(Kind.UNAVAILABLE, "Nothing was written."));
    } else if (admission instanceof Admission.Next) {
      write(append);
    } else if (admission instanceof Admission.Begins) {
      if (gate.admits(append)) {
        write(append);
      }
    } else if (admission instanceof Admission.Unfinished unfinished) {
      if (batch.producerEpoch() > unfinished.transaction().producerEpoch()) {
        gate.holdBehind(unfinished.transaction(), append);
      } else {
        append.refuse(
            fault(
                Kind.CONFLICT,
                "has an open transaction of this producer, of which the batch is no part"));
      }
    } else if (admission instanceof Admission.OutOfSequence gap && gap.expectedSequence() == 0) {
      append.refuse(fault(Kind.UNKNOWN_PRODUCER, "knows no earlier batch of this producer"));
    } else {
      append.refuse(fault(Kind.OUT_OF_SEQUENCE, "did not expect sequence " + batch.baseSequence()));
    }
  }

  /** A marker that is not written may have just been, so the answer waits for the log's end. */
  void mark(Marker marker, boolean forced, CompletableFuture<Void> replyTo) throws IOException {
    write(marker);
    promise(log.endOffset(), forced, replyTo);
    gate.marked(marker.producerId());
  }

  @Override
  public void settle(Marker marker) throws IOException {
    mark(marker, false, new CompletableFuture<>());
  }

  @Override
  public void recovered() {
    readableOffset = log.endOffset();
    advance();
  }

  void force(Optional<LogPosition> written, CompletableFuture<Void> replyTo) {
    var position = written.orElse(LogPosition.at(log.endOffset()));
    if (position.leaderEpoch() > epoch) {
      throw Assignment.notLeader(id);
    }
    if (position.offset()
        > Math.min(log.endOffset(), readers.lastSharedOffset(position, status()))) {
      throw fault(
          Kind.CONFLICT,
          "has lost records before offset " + position.offset() + " that were not yet on disk");
    }
    promise(position.offset(), true, replyTo);
  }

  void fetch(Command.Fetch fetch) {
    if (fetch.request.from().leaderEpoch() > epoch && followers.exist()) {
      fetch.refuse(Assignment.notLeader(id));
    } else {
      readers.fetch(fetch, status());
    }
  }

  void cancel(Command.Fetch fetch) {
    held.remove(fetch);
    readers.cancel(fetch);
  }

  void assign(Assignment assignment) {
    followers.assign(assignment);
    advance();
  }

  /** Retention or compaction may have run. */
  void logTrimmed() {
    readers.logTrimmed(status());
    followers.logTrimmed();
  }

  /** Answers once no replica that could lead next has the records any more. */
  void deleteBefore(long offset, CompletableFuture<PartitionStatus> replyTo) throws IOException {
    if (id.isJournal()) {
      throw fault(Kind.INVALID, "is a journal, from which only its entities delete");
    }
    if (offset > replica.stableOffset()) {
      throw fault(
          Kind.INVALID, "ends at " + replica.stableOffset() + ", and cannot start at " + offset);
    }
    log.deleteBefore(offset);
    replica.review();
    logTrimmed();
    promises.add(() -> followers.allStartAt(offset), replyTo, this::status);
    advance();
  }

  /** Holds further appends for a while, and answers when those under way are done. */
  void quiesce(CompletableFuture<Void> replyTo) {
    if (handOver.isUnderWay() || !followers.haveSuccessor()) {
      replyTo.complete(null);
      return;
    }
    handOver.begin(replyTo);
    advance();
  }

  PartitionStatus status() {
    var snapshot = log.snapshot();
    long coldBytes = log.coldBytes();
    return new PartitionStatus(
        epoch,
        log.startOffset(),
        replica.stableOffset(),
        replica.highWatermark(),
        log.endOffset(),
        log.sizeBytes(),
        snapshot.endOffset(),
        snapshot.tombstoneHorizon(),
        log.historyStartMs(),
        coldBytes,
        coldBytes > 0 && replica.host().cold().orElseThrow().isMissing());
  }

  /** Ends this leadership. Unanswered changes are told why; whatever only waits is handed back. */
  List<Command.Request> resign(Fault why) {
    resigned = true;
    patience.clear();
    followers.dismiss();
    if (cuts != null) {
      cuts.dismiss();
    }
    unacknowledged.forEach(waiting -> waiting.append().refuse(why));
    unacknowledged.clear();
    promises.failAll(why);
    handOver.end();
    held.addAll(0, gate.dismiss());
    held.addAll(readers.dismiss());
    return held;
  }

  /** Moves the watermark as far as it may go, and answers whoever waited for that. */
  void advance() {
    replica.keepForcing();
    boolean paused = cuts != null && cuts.isPausing();
    if (!paused && replica.raiseWatermark(followers.watermark())) {
      readers.advanced(this::status, replica.highWatermark());
    }
    while (!unacknowledged.isEmpty()
        && unacknowledged.element().nextOffset() <= replica.highWatermark()) {
      var stored = unacknowledged.remove();
      stored.append().listener().stored(stored.baseOffset(), epoch);
    }
    followers.review();
    if (!promises.isEmpty()) {
      promises.answerThoseKept();
    }
    if (unacknowledged.isEmpty()) {
      handOver.quiet();
    }
    if (!followers.areEnough() && !(unacknowledged.isEmpty() && promises.isEmpty())) {
      patience.ringWithin(PATIENCE_MS);
    }
    if (!readable && replica.highWatermark() >= readableOffset && !gate.isRecovering()) {
      readable = true;
      serveHeld();
    }
  }

  private void write(Command.Append append) throws IOException {
    try {
      write(append.batch());
    } catch (DiskFullException e) {
      append.refuse(StorageFaults.refusal(id, e));
      return;
    }
    replica.traffic().written().add(append.batch().recordCount(), append.batch().sizeBytes());
    accept(append, append.batch().baseOffset());
  }

  private void write(Marker marker) throws IOException {
    if (id.isJournal()) {
      return; // It took none of the transaction's records.
    }
    var batch = marker.toBatch(clock.nowMs());
    var admission = log.admit(batch);
    if (admission instanceof Admission.Deposed) {
      throw fault(Kind.FENCED, "has heard from a later coordinator of this producer");
    } else if (admission instanceof Admission.Unfinished unfinished) {
      gate.settle(unfinished.transaction());
      throw gate.unfinished(unfinished.transaction());
    } else if (admission instanceof Admission.Next) {
      write(batch);
    }
  }

  private void write(Batch batch) throws IOException {
    batch.assign(log.endOffset(), epoch);
    replica.append(batch, clock.nowMs());
    readers.appended(batch);
    followers.appended(batch);
  }

  private void promise(long offset, boolean forced, CompletableFuture<Void> replyTo) {
    if (forced) {
      followers.force(offset);
    }
    promises.add(
        () -> replica.highWatermark() >= offset && (!forced || followers.allHaveForced(offset)),
        replyTo,
        () -> null);
    advance();
  }

  private void accept(Command.Append append, long baseOffset) {
    var batch = append.batch();
    long nextOffset = baseOffset + (batch.nextOffset() - batch.baseOffset());
    append.listener().taken();
    if (nextOffset <= replica.highWatermark()) {
      append.listener().stored(baseOffset, epoch);
    } else {
      unacknowledged.add(new Unacknowledged(baseOffset, nextOffset, append));
      advance();
    }
  }

  /**
   * A writer that names the epoch cannot act on a doubt while that epoch lasts, and so waits on.
   */
  private void onPatienceOver() {
    patience.clear();
    if (resigned) {
      return;
    }
    if (!followers.areEnough()) {
      var doubt = followers.tooFew(Kind.OUTCOME_UNKNOWN, "The change may yet take effect.");
      Predicate<Unacknowledged> unfenced = waiting -> waiting.append().leaderEpoch().isEmpty();
      unacknowledged.stream().filter(unfenced).forEach(waiting -> waiting.append().refuse(doubt));
      unacknowledged.removeIf(unfenced);
      promises.failAll(doubt);
    }
    var unsure =
        fault(Kind.UNAVAILABLE, "has a new leader, which waits to hear from the other replicas");
    Predicate<Command.Request> hurried =
        request -> !(request instanceof Command.Append) && !request.isPatient();
    held.stream().filter(hurried).forEach(request -> request.refuse(unsure));
    held.removeIf(hurried);
  }

  private void serveHeld() {
    var waiting = List.copyOf(held);
    held.clear();
    waiting.forEach(again::tell);
  }

  private Fault fault(Kind kind, String what) {
    return new Fault(kind, "Partition " + id + " " + what + ". Nothing was changed.");
  }
}
