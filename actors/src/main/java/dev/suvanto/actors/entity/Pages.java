package dev.suvanto.actors.entity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.AppendListener;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.CorruptBatchException;
import dev.suvanto.persistence.journal.Heads;
import dev.suvanto.persistence.journal.Label;
import dev.suvanto.persistence.journal.SnapshotHead;
import java.io.ByteArrayOutputStream;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The log of a journal partition that this node leads, in one leader epoch. Thread-safe. */
record Pages(Partitions local, PartitionId partition, int leaderEpoch) {
  private static final int READ_BYTES = 1 << 20;

  /** Whatever stopped a read, as its asker should hear it. */
  static Fault explain(PartitionId partition, Throwable failure) {
    return Fault.unwrap(failure) instanceof CorruptBatchException corrupt
        ? new Fault(
            Fault.Kind.DAMAGED,
            "Journal %s cannot be read. %s. Use the release that wrote it, or restore the data directory from a backup."
                .formatted(partition, corrupt.getMessage()),
            corrupt)
        : Fault.of(failure);
  }

  void append(Batch batch, AppendListener listener) {
    local.append(partition, batch, OptionalInt.of(leaderEpoch), listener);
  }

  /** Batches from an offset before the log's end on, notes too, once they are acknowledged. */
  CompletableFuture<FetchResult.Fetched> read(long offset, int bytes) {
    var read = new CompletableFuture<FetchResult.Fetched>();
    local.fetch(
        partition,
        new FetchRequest(
            new LogPosition(offset, leaderEpoch), bytes, Isolation.UNCOMMITTED, true, true),
        result -> {
          if (result instanceof FetchResult.Failed failed) {
            read.completeExceptionally(failed.fault());
          } else if (result instanceof FetchResult.Fetched fetched
              && fetched.status().leaderEpoch() == leaderEpoch) {
            read.complete(fetched);
          } else {
            read.completeExceptionally(Book.interrupted(partition, "its leader has changed"));
          }
        });
    return read;
  }

  /** Reads the last checkpoint and all that follows it. */
  CompletionStage<Heads> heads(long endOffset) {
    var heads = new Heads();
    if (endOffset == 0) {
      return completedFuture(heads);
    }
    return read(endOffset - 1, 1)
        .thenCompose(last -> each(checkpointOf(last), endOffset, heads::apply))
        .thenApply(done -> heads);
  }

  CompletionStage<Answer> snapshot(SnapshotHead head) {
    var value = new ByteArrayOutputStream();
    var chunks = new AtomicInteger();
    return each(
            head.firstOffset(),
            head.endOffset(),
            batch -> {
              for (var record = batch.records(); record.next(); ) {
                if (record.offset() >= head.firstOffset() && record.offset() < head.endOffset()) {
                  value.write(record.array(), record.valueStart(), record.valueLength());
                  chunks.incrementAndGet();
                }
              }
            })
        .thenApply(
            done -> {
              if (chunks.get() < head.chunks()) {
                throw Book.interrupted(partition, "a snapshot was purged while it was being read");
              }
              return new Answer.Snapshot(
                  head.sequenceNr(), head.timestampMs(), value.toByteArray());
            });
  }

  /** A purge never takes a log's last record. */
  private static long checkpointOf(FetchResult.Fetched last) {
    if (last.batches().isEmpty()) {
      throw new CorruptBatchException("Its last record is missing");
    }
    var record = last.batches().get(0).records();
    record.next();
    return Label.of(record).checkpoint();
  }

  private CompletionStage<Void> each(long fromOffset, long endOffset, Consumer<Batch> action) {
    var next = new AtomicLong(fromOffset);
    return Loop.whilst(
        () -> next.get() < endOffset,
        () ->
            read(next.get(), endOffset - next.get() == 1 ? 1 : READ_BYTES)
                .thenAccept(
                    fetched -> {
                      fetched.batches().stream()
                          .filter(batch -> batch.baseOffset() < endOffset)
                          .forEach(action);
                      next.set(fetched.next().offset());
                    }));
  }
}
