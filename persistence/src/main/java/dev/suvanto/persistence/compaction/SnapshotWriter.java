package dev.suvanto.persistence.compaction;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.batch.RecordCursor;
import dev.suvanto.persistence.log.Rewrite;
import java.io.IOException;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Packs the surviving records into large batches. A batch ends early where its header could not
 * speak for the next record: at a new leader epoch, another tombstone expiry or too wide a gap.
 */
final class SnapshotWriter {
  /** Large enough to compress well and load fast, small enough for a reader's usual credit. */
  static final int BATCH_BYTES = 256 << 10;

  private final Rewrite rewrite;
  private final MergeRules rules;
  private long writtenBytes;

  private int sourceEpoch;
  private long sourceAppendMs;
  private Compression sourceCompression = Compression.NONE;
  private long ageStep;

  private @Nullable BatchBuilder open;
  private long baseOffset;
  private long firstAppendMs;
  private long lastAppendMs;
  private Compression compression = Compression.NONE;
  private OptionalLong expiryMs = OptionalLong.empty();
  private boolean holdsTombstone;

  SnapshotWriter(Rewrite rewrite, MergeRules rules) {
    this.rewrite = rewrite;
    this.rules = rules;
  }

  /** Names the batch that the next records come from. */
  void from(Batch source, long appendMs) throws IOException {
    long step = Math.floorDiv(appendMs, rules.ageStepMs());
    if (step != ageStep) {
      flush();
      rewrite.cut();
    } else if (source.leaderEpoch() != sourceEpoch) {
      flush();
    }
    ageStep = step;
    sourceEpoch = source.leaderEpoch();
    sourceAppendMs = appendMs;
    sourceCompression = source.compression();
  }

  void add(RecordCursor record) throws IOException {
    if (!fits(record)) {
      // Where one tombstone was, more are likely. Carrying their expiry over saves a short batch.
      start(record, holdsTombstone ? expiryMs : OptionalLong.empty());
    }
    copy(record);
  }

  void addTombstone(RecordCursor record, OptionalLong tombstoneExpiryMs) throws IOException {
    if (!fits(record) || !expiryMs.equals(tombstoneExpiryMs)) {
      start(record, tombstoneExpiryMs);
    }
    holdsTombstone = true;
    copy(record);
  }

  void flush() throws IOException {
    if (open != null) {
      var batch = open.build(Origin.NONE, compression);
      open = null;
      batch.assign(baseOffset, sourceEpoch);
      rewrite.write(batch, firstAppendMs, lastAppendMs);
      writtenBytes += batch.sizeBytes();
    }
  }

  long writtenBytes() {
    return writtenBytes;
  }

  private boolean fits(RecordCursor record) {
    return open != null
        && open.sizeBytes() + storedBytes(record) <= BATCH_BYTES
        && record.offset() - baseOffset <= Integer.MAX_VALUE;
  }

  private void start(RecordCursor record, OptionalLong batchExpiryMs) throws IOException {
    flush();
    // A record that only its own compression let into the log must keep that compression.
    boolean huge = Batch.HEADER_BYTES + storedBytes(record) > Batch.MAX_BYTES;
    compression = huge ? sourceCompression : rules.compression();
    expiryMs = huge && record.hasValue() ? OptionalLong.empty() : batchExpiryMs;
    open = new BatchBuilder(Math.max(BATCH_BYTES, storedBytes(record)));
    expiryMs.ifPresent(open::deleteHorizon);
    baseOffset = record.offset();
    firstAppendMs = sourceAppendMs;
    lastAppendMs = sourceAppendMs;
    holdsTombstone = false;
  }

  private void copy(RecordCursor record) {
    Objects.requireNonNull(open).copy(record);
    firstAppendMs = Math.min(firstAppendMs, sourceAppendMs);
    lastAppendMs = Math.max(lastAppendMs, sourceAppendMs);
  }

  private static int storedBytes(RecordCursor record) {
    return BatchBuilder.MAX_RECORD_OVERHEAD_BYTES + record.bodyBytes();
  }
}
