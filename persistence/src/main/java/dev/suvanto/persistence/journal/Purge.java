package dev.suvanto.persistence.journal;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.batch.RecordCursor;
import dev.suvanto.persistence.compaction.Rewriter;
import dev.suvanto.persistence.log.BatchScan;
import dev.suvanto.persistence.log.Rewrite;
import java.io.IOException;
import java.util.OptionalLong;

/**
 * Compacts a journal log. No record there replaces another by its key. Instead it learns the {@link
 * Heads} in one pass, and in a second leaves out deleted events and snapshots, and the notes before
 * the last checkpoint. Batches are never joined, so finding an event stays as cheap as it was.
 */
public final class Purge implements Rewriter {
  private static final int STEP_BYTES = 1 << 20;

  private final Rewrite rewrite;
  private final long nowMs;
  private final Heads heads = new Heads();
  private BatchScan scan;
  private boolean copying;
  private boolean done;
  private long recordsRead;
  private long recordsKept;
  private long historyStartMs = Long.MIN_VALUE;

  public Purge(Rewrite rewrite, long nowMs) {
    this.rewrite = rewrite;
    this.nowMs = nowMs;
    scan = rewrite.scan(rewrite.startOffset(), rewrite.endOffset());
  }

  @Override
  public long step() throws IOException {
    long bytes = 0;
    while (bytes < STEP_BYTES && !done) {
      var batch = scan.next();
      if (batch == null) {
        endPass();
      } else if (copying) {
        bytes += batch.sizeBytes() + copy(batch);
      } else {
        heads.apply(batch);
        recordsRead += batch.recordCount();
        bytes += batch.sizeBytes();
      }
    }
    return bytes;
  }

  @Override
  public boolean isDone() {
    return done;
  }

  @Override
  public boolean hasRewritten() {
    return done && copying;
  }

  @Override
  public long recordsRead() {
    return recordsRead;
  }

  @Override
  public long recordsKept() {
    return recordsKept;
  }

  @Override
  public void close() throws IOException {
    scan.close();
  }

  private void endPass() throws IOException {
    scan.close();
    if (copying) {
      rewrite.finish(0, OptionalLong.empty(), historyStartMs);
      done = true;
    } else if (rewrite.endOffset() > rewrite.previous().endOffset()) {
      scan = rewrite.scan(rewrite.startOffset(), rewrite.endOffset());
      copying = true;
    } else {
      recordsKept = recordsRead;
      done = true;
    }
  }

  private int copy(Batch source) throws IOException {
    int kept = 0;
    for (var record = source.records(); record.next(); ) {
      kept += keeps(record) ? 1 : 0;
    }
    if (kept == 0) {
      return 0;
    }
    var batch = source;
    if (kept < source.recordCount()) {
      var rest = new BatchBuilder(source.sizeBytes());
      for (var record = source.records(); record.next(); ) {
        if (keeps(record)) {
          rest.copy(record);
        }
      }
      batch = rest.build(Origin.NONE, Compression.NONE);
      batch.assign(batch.baseOffset(), source.leaderEpoch());
    }
    recordsKept += batch.recordCount();
    rewrite.write(batch, scan.appendMs(), scan.appendMs());
    return batch.sizeBytes();
  }

  private boolean keeps(RecordCursor record) {
    var label = Label.of(record);
    return switch (label.kind()) {
      case NOTE -> record.offset() >= heads.checkpoint();
      case EVENT -> {
        boolean live = label.sequenceNr() > heads.eventsOf(Label.keyOf(record)).deletedTo();
        if (!live) {
          historyStartMs = nowMs;
        }
        yield live;
      }
      // A snapshot that reaches past this rewrite has no head yet.
      case CHUNK -> {
        var snapshot = label.snapshot();
        long number = snapshot.sequenceNr();
        yield snapshot.endOffset() > rewrite.endOffset()
            || heads.snapshotsOf(Label.keyOf(record), number, number).contains(snapshot);
      }
    };
  }
}
