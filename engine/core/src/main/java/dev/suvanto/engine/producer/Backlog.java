package dev.suvanto.engine.producer;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.persistence.batch.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One partition's batches that have no outcome yet, in order: first those in flight, then those
 * that are queued. Guarded by its {@link PartitionWriter}'s lock.
 */
final class Backlog {
  private final Deque<PendingBatch> queued = new ArrayDeque<>();
  private final Deque<PendingBatch> inFlight = new ArrayDeque<>();

  /** The last of {@link #queued}, while it still takes records. */
  private @Nullable PendingBatch open;

  private int lastBatchBytes;
  private @Nullable LogPosition written;

  @Nullable PendingBatch open() {
    return open;
  }

  @Nullable PendingBatch nextToSend() {
    return queued.peekFirst();
  }

  @Nullable PendingBatch oldest() {
    return inFlight.isEmpty() ? queued.peekFirst() : inFlight.peekFirst();
  }

  int countInFlight() {
    return inFlight.size();
  }

  boolean isNewestInFlight(PendingBatch batch) {
    return batch == inFlight.peekLast();
  }

  /** Batches come in runs of like sizes, so the last one's size saves growing the next's array. */
  int likelyBytes() {
    return open != null
        ? PendingBatch.FULL_BYTES
        : Math.min(lastBatchBytes + lastBatchBytes / 2, PendingBatch.FULL_BYTES);
  }

  List<Outcome> outcomes() {
    return Stream.concat(inFlight.stream(), queued.stream()).map(PendingBatch::outcome).toList();
  }

  void add(PendingBatch batch, boolean takesMore) {
    queued.add(batch);
    open = takesMore ? batch : null;
  }

  /** Puts the next batch in flight. */
  PendingBatch launch() {
    var batch = queued.remove();
    if (batch == open) {
      open = null;
      lastBatchBytes = batch.sizeBytes() - Batch.HEADER_BYTES;
    }
    inFlight.add(batch);
    return batch;
  }

  void stored(PendingBatch batch, LogPosition end) {
    inFlight.remove(batch);
    if (written == null || written.offset() < end.offset()) {
      written = end;
    }
  }

  /** The position after the last batch that was stored. */
  Optional<LogPosition> written() {
    return Optional.ofNullable(written);
  }

  void recallNewest() {
    queued.addFirst(inFlight.removeLast());
  }

  void recallAll() {
    while (!inFlight.isEmpty()) {
      recallNewest();
    }
  }

  void forgetNumbers() {
    queued.forEach(batch -> batch.origin = null);
  }

  /** Fails the queued batches, and gives the sequencer back their numbers if it can have them. */
  void failQueued(
      SuvantoException refused,
      PartitionId partition,
      Sequencer sequencer,
      Consumer<SuvantoException> onFailure) {
    var first = queued.peekFirst();
    if (queued.stream().anyMatch(batch -> batch.doubts > 0)) {
      sequencer.restart();
    } else if (first != null && first.origin != null) {
      sequencer.rewindTo(first.origin);
    }
    for (var batch : queued) {
      var failure =
          batch.doubts == 0
              ? refused
              : new OutcomeUnknownException(
                  "The record may or may not be in " + partition + ". " + refused.getMessage(),
                  refused);
      onFailure.accept(failure);
      batch.failed(failure);
    }
    queued.clear();
    open = null;
  }
}
