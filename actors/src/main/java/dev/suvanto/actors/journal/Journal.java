package dev.suvanto.actors.journal;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.AppendListener;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;

/**
 * One writer's view of a journal partition: recovered once, then appended to in the leader epoch of
 * that recovery. Its caller waits for each stage before the next call, so it needs no locks.
 */
final class Journal {
  private static final int READ_BYTES = 1 << 20;

  /** What a record costs beyond its events, so that small changes count towards a snapshot too. */
  private static final int RECORD_OVERHEAD_BYTES = 100;

  private final Partitions partitions;
  private final PartitionId partition;
  private final BooleanSupplier inOffice;
  private final Clock clock;
  private final long snapshotAfterBytes;

  private int leaderEpoch;
  private long endOffset;
  private long sequenceNr;
  private long snapshotBytes;
  private long bytesSinceSnapshot;

  /** Just past the last change. It is read while a snapshot may be being written. */
  private volatile LogPosition changed = LogPosition.OLDEST;

  Journal(
      Partitions partitions,
      PartitionId partition,
      BooleanSupplier inOffice,
      Clock clock,
      long snapshotAfterBytes) {
    this.partitions = partitions;
    this.partition = partition;
    this.inOffice = inOffice;
    this.clock = clock;
    this.snapshotAfterBytes = snapshotAfterBytes;
  }

  CompletionStage<History> recover() {
    return partitions
        .describe(partition)
        .thenCompose(
            status -> {
              if (!inOffice.getAsBoolean()) {
                throw unavailable("another node has led it meanwhile");
              }
              leaderEpoch = status.leaderEpoch();
              endOffset = status.endOffset();
              changed = end();
              return read(status.startOffset(), new History())
                  .thenApply(history -> adopt(history, status.startOffset()));
            });
  }

  /** Completes when the change is durable. */
  CompletionStage<Void> append(Entry change) {
    if (change.sequenceNr() != sequenceNr + 1) {
      return CompletableFuture.failedStage(
          unavailable("change " + change.sequenceNr() + " does not follow " + sequenceNr));
    }
    return write(change, 0)
        .thenRun(
            () -> {
              sequenceNr++;
              changed = end();
              bytesSinceSnapshot += cost(change);
            });
  }

  /** Completes when every change so far is on disk, whatever the topic's durability. */
  CompletionStage<Void> force() {
    return partitions.force(partition, Optional.of(changed));
  }

  /** Waiting until the changes outweigh the last snapshot keeps the cost of snapshots linear. */
  boolean wantsSnapshot() {
    return bytesSinceSnapshot >= Math.max(snapshotAfterBytes, snapshotBytes);
  }

  /** Writes a snapshot, then deletes all before it. If it fails, the next is due as much later. */
  CompletionStage<Void> snapshot(Entry snapshot) {
    long firstOffset = endOffset;
    bytesSinceSnapshot = 0;
    snapshotBytes = cost(snapshot);
    return write(snapshot, 0)
        .thenCompose(written -> partitions.force(partition, Optional.of(end())))
        .thenCompose(forced -> partitions.deleteBefore(partition, firstOffset))
        .thenAccept(status -> {});
  }

  Fault damaged(IOException cause) {
    return new Fault(
        Fault.Kind.DAMAGED,
        "Journal %s cannot be read: %s. Its coordinator is stopped and nothing was changed. Use the release that wrote it, or restore the data directory from a backup."
            .formatted(partition, cause.getMessage()),
        cause);
  }

  private LogPosition end() {
    return new LogPosition(endOffset, leaderEpoch);
  }

  private CompletionStage<History> read(long offset, History history) {
    if (offset >= endOffset) {
      return CompletableFuture.completedStage(history);
    }
    var answer = new CompletableFuture<FetchResult>();
    var from = new LogPosition(offset, leaderEpoch);
    partitions.fetch(
        partition,
        new FetchRequest(from, READ_BYTES, Isolation.UNCOMMITTED, false),
        answer::complete);
    return answer.thenCompose(result -> read(take(result, offset, history), history));
  }

  private long take(FetchResult result, long fromOffset, History history) {
    if (result instanceof FetchResult.Failed failed) {
      throw failed.fault();
    }
    if (!(result instanceof FetchResult.Fetched fetched)
        || fetched.status().leaderEpoch() != leaderEpoch
        || fetched.next().offset() <= fromOffset) {
      throw unavailable("its log changed while it was being read");
    }
    try {
      for (var batch : fetched.batches()) {
        for (var record = batch.records(); record.next(); ) {
          if (record.offset() >= fromOffset && record.offset() < endOffset) {
            int length = record.hasValue() ? record.valueLength() : 0;
            var value = ByteBuffer.wrap(record.array(), record.valueStart(), length);
            history.add(record.offset(), Fragment.decode(value));
          }
        }
      }
    } catch (IOException e) {
      throw damaged(e);
    }
    return fetched.next().offset();
  }

  private History adopt(History history, long startOffset) {
    try {
      history.check(startOffset);
    } catch (IOException e) {
      throw damaged(e);
    }
    sequenceNr = history.sequenceNr();
    snapshotBytes = history.snapshot().map(Journal::cost).orElse(0L);
    bytesSinceSnapshot = history.changes().stream().mapToLong(Journal::cost).sum();
    return history;
  }

  /** One fragment at a time, so that a fragment in its place always follows its own predecessor. */
  private CompletionStage<Void> write(Entry entry, int index) {
    var fragment = Fragment.of(entry, index, endOffset);
    byte[] value = fragment.encode();
    var builder = new BatchBuilder(value.length + RECORD_OVERHEAD_BYTES);
    builder.append(clock.nowMs(), null, value, List.of());
    var stored = new CompletableFuture<Void>();
    partitions.append(
        partition,
        builder.build(Origin.NONE, Compression.NONE),
        OptionalInt.of(leaderEpoch),
        new AppendListener() {
          @Override
          public void stored(long baseOffset, int epoch) {
            if (baseOffset == fragment.offset()) {
              endOffset++;
              stored.complete(null);
            } else {
              stored.completeExceptionally(unavailable("another writer came first"));
            }
          }

          @Override
          public void failed(Fault fault) {
            stored.completeExceptionally(
                fault.kind() == Fault.Kind.FENCED ? unavailable("its leader changed") : fault);
          }
        });
    return fragment.isLast() ? stored : stored.thenCompose(done -> write(entry, index + 1));
  }

  private Fault unavailable(String cause) {
    return new Fault(
        Fault.Kind.UNAVAILABLE,
        "Journal %s must be recovered: %s. Nothing was changed. Try again."
            .formatted(partition, cause));
  }

  private static long cost(Entry entry) {
    return (long) entry.events().remaining() + RECORD_OVERHEAD_BYTES;
  }
}
