package dev.suvanto.persistence.compaction;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.RecordCursor;
import dev.suvanto.persistence.log.BatchScan;
import dev.suvanto.persistence.log.CommittedFilter;
import dev.suvanto.persistence.log.Rewrite;
import java.io.IOException;
import java.util.SplittableRandom;

/**
 * Fills a {@link Rewrite} with the latest record of each key, at its original offset. It reads the
 * old log twice: to find what is superseded, and to copy what is not.
 *
 * <p>Records with no key are kept. Every transaction that the rewrite reads has ended: aborted data
 * is left out, and committed data becomes plain records. A marker then speaks for nothing, and goes
 * too, so a snapshot needs neither markers nor an index of aborts.
 *
 * <p>For one thread at a time; steps block on the disk. Memory is the key budget, about 2 MB of
 * buffers and one bit for each record. A merge that has thrown can only be closed.
 */
public final class Merge implements Rewriter {
  private enum Phase {
    MARK,
    DRAIN,
    COPY,
    REWRITTEN,
    UNCHANGED
  }

  private static final int STEP_BYTES = 1 << 20;

  private final Rewrite rewrite;
  private final MergeRules rules;
  private final CommittedFilter committed;
  private final Sieve sieve;
  private final Tombstones tombstones;
  private final SnapshotWriter output;
  private final long startOffset;
  private Phase phase = Phase.MARK;
  private BatchScan scan;

  /** Counts every committed record in this pass. */
  private long number;

  private long recordsRead;
  private long recordsKept;

  /** The seed varies the hash, and has no bearing on the result. */
  public Merge(Rewrite rewrite, MergeRules rules, int keyMemoryBytes, long seed) {
    this.rewrite = rewrite;
    this.rules = rules;
    committed = rewrite.committedFilter();
    sieve = new Sieve(keyMemoryBytes, new SplittableRandom(seed), rewrite::scratch);
    tombstones = new Tombstones(rules, rewrite.previous());
    output = new SnapshotWriter(rewrite, rules);
    startOffset = rewrite.startOffset();
    scan = rewrite.scan(startOffset, rewrite.endOffset());
  }

  @Override
  public long step() throws IOException {
    long writtenBefore = output.writtenBytes();
    long readBytes = 0;
    while (readBytes < STEP_BYTES && !isDone()) {
      readBytes += advance();
    }
    return readBytes + output.writtenBytes() - writtenBefore;
  }

  @Override
  public boolean isDone() {
    return phase == Phase.REWRITTEN || phase == Phase.UNCHANGED;
  }

  @Override
  public boolean hasRewritten() {
    return phase == Phase.REWRITTEN;
  }

  @Override
  public long recordsRead() {
    return recordsRead;
  }

  @Override
  public long recordsKept() {
    return recordsKept;
  }

  /** Ends the scan. The rewrite stays its owner's to swap in or to close. */
  @Override
  public void close() throws IOException {
    scan.close();
  }

  private long advance() throws IOException {
    if (phase == Phase.DRAIN) {
      int bytes = sieve.drain();
      if (bytes == 0) {
        beginCopying();
      }
      return bytes;
    }
    var batch = scan.next();
    if (batch == null) {
      endPass();
      return 0;
    }
    if (phase == Phase.COPY) {
      return committed.hides(batch) ? batch.sizeBytes() : copy(batch);
    }
    if (batch.baseOffset() >= rewrite.previous().endOffset()
        && scan.appendMs() > rules.appendedByMs()) {
      rewrite.endAt(batch.baseOffset());
      endPass();
      return 0;
    }
    return committed.hides(batch) ? batch.sizeBytes() : mark(batch);
  }

  private long mark(Batch batch) throws IOException {
    var record = batch.records();
    for (; record.next(); number++) {
      if (record.offset() >= startOffset) {
        recordsRead++;
        if (record.hasKey()) {
          sieve.offer(
              record.array(), record.keyStart(), record.keyLength(), number, record.timestampMs());
        }
      }
    }
    return workOf(batch, record);
  }

  private void beginCopying() {
    scan = rewrite.scan(startOffset, rewrite.endOffset());
    number = 0;
    phase = Phase.COPY;
  }

  private long copy(Batch batch) throws IOException {
    if (sieve.areSuperseded(number, batch.recordCount())) {
      number += batch.recordCount();
      return batch.sizeBytes();
    }
    output.from(batch, scan.appendMs());
    var record = batch.records();
    for (; record.next(); number++) {
      if (!sieve.isSuperseded(number) && record.offset() >= startOffset) {
        copy(batch, record);
      }
    }
    return workOf(batch, record);
  }

  private void copy(Batch batch, RecordCursor record) throws IOException {
    if (record.hasValue() || !record.hasKey()) {
      output.add(record);
    } else {
      var expiryMs = tombstones.keep(batch, record.offset());
      if (expiryMs.isEmpty()) {
        return;
      }
      output.addTombstone(record, expiryMs);
    }
    recordsKept++;
  }

  private void endPass() throws IOException {
    scan.close();
    if (phase == Phase.COPY) {
      output.flush();
      rewrite.finish(tombstones.horizon(), tombstones.nextExpiryMs(), sieve.historyStartMs());
      phase = Phase.REWRITTEN;
    } else if (rewrite.endOffset() > rewrite.previous().endOffset()
        || rewrite.previous().nextTombstoneExpiryMs().stream()
            .anyMatch(ms -> ms <= rules.nowMs())) {
      phase = Phase.DRAIN;
    } else {
      recordsKept = recordsRead;
      phase = Phase.UNCHANGED;
    }
  }

  /** A compressed batch costs what it unpacks to. */
  private static long workOf(Batch batch, RecordCursor record) {
    return batch.compression() == Compression.NONE ? batch.sizeBytes() : record.array().length;
  }
}
