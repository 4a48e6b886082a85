package dev.suvanto.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.batch.RawHeader;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns changes into the batches that continue a journal log, and keeps its heads in step. Records
 * name each other's offsets, so each batch says where it must lie. If one is not stored just there,
 * the scribe and its heads are void. For one thread at a time.
 */
public final class Scribe {
  /** What the events of one {@link #append} may take, by {@link Event#maxBytes} and their keys. */
  public static final int MAX_APPEND_BYTES = 7 << 20;

  static final int NOTE_BYTES = 256 << 10;

  /** Finding an event costs its batch, so batches stay small. They still share a force. */
  private static final int BATCH_BYTES = 32 << 10;

  private static final int CHUNK_BYTES = 512 << 10;

  private final Heads heads;
  private final long checkpointAfterBytes;
  private final Consumer<Batch> out;
  private @Nullable BatchBuilder open;
  private int expectedBytes = 256;
  private long endOffset;

  /** {@code out} gets each batch when it is full or flushed. */
  public Scribe(Heads heads, long endOffset, long checkpointAfterBytes, Consumer<Batch> out) {
    this.heads = heads;
    this.endOffset = endOffset;
    this.checkpointAfterBytes = checkpointAfterBytes;
    this.out = out;
  }

  /** Where the log ends once all is flushed and stored. */
  public long endOffset() {
    return endOffset;
  }

  /** Adds events to one batch, so that all are stored or none. */
  public void append(String key, List<Event> events, long nowMs) {
    byte[] keyBytes = key.getBytes(UTF_8);
    for (var event : events) {
      var label = Label.ofEvent(heads.checkpoint(), event, heads.eventsOf(key).lastOffset());
      heads.onEvent(key, endOffset, event.sequenceNr(), event.writer(), event.tags());
      add(nowMs, keyBytes, event.value(), label);
    }
    flushIfFull();
  }

  /** Deletes the entity's events up to a sequence number, or up to its last if that is less. */
  public void deleteTo(String key, long sequenceNr, long nowMs) {
    var head = heads.eventsOf(key);
    long deletedTo = Math.min(sequenceNr, head.highest());
    if (deletedTo > head.deletedTo()) {
      flush();
      var trimmed = new EventHead(head.highest(), head.lastOffset(), deletedTo, head.writer());
      heads.set(key, trimmed);
      write(new Note().events(key, trimmed), heads.checkpoint(), nowMs);
    }
  }

  /** The snapshot exists once its last chunk is stored. */
  public void save(String key, long sequenceNr, long timestampMs, byte[] value, long nowMs) {
    int chunks = Math.max(1, (value.length + CHUNK_BYTES - 1) / CHUNK_BYTES);
    var snapshot = new SnapshotHead(sequenceNr, timestampMs, endOffset, chunks);
    var label = Label.ofChunk(heads.checkpoint(), snapshot);
    for (int index = 0; index < chunks; index++) {
      int from = index * CHUNK_BYTES;
      byte[] chunk = Arrays.copyOfRange(value, from, Math.min(from + CHUNK_BYTES, value.length));
      add(nowMs, key.getBytes(UTF_8), chunk, label);
      flushIfFull();
    }
    heads.onSnapshot(key, snapshot);
  }

  /** Deletes the snapshots between two sequence numbers that pass the test, a run at a time. */
  public void forget(String key, long from, long to, Predicate<SnapshotHead> which, long nowMs) {
    var candidates = List.copyOf(heads.snapshotsOf(key, from, to));
    for (int end = candidates.size(); end > 0; end--) {
      long last = candidates.get(end - 1).sequenceNr();
      int start = end;
      while (start > 0 && which.test(candidates.get(start - 1))) {
        start--;
      }
      if (start < end) {
        long first = candidates.get(start).sequenceNr();
        flush();
        heads.forget(key, first, last);
        write(new Note().forgotten(key, first, last), heads.checkpoint(), nowMs);
        end = start;
      }
    }
  }

  /** Writes all the heads, if enough has been written since they last were. */
  public void checkpointIfDue(long nowMs) {
    if (!heads.wantCheckpoint(checkpointAfterBytes)) {
      return;
    }
    flush();
    long firstOffset = endOffset;
    var note = new Note();
    heads.describe(
        note,
        () -> {
          if (note.sizeBytes() >= NOTE_BYTES) {
            write(note, heads.checkpoint(), nowMs);
          }
        });
    write(note, firstOffset, nowMs);
  }

  public void flush() {
    var full = open;
    if (full != null) {
      open = null;
      expectedBytes = Math.min(full.sizeBytes(), BATCH_BYTES) * 5 / 4;
      emit(full, heads.checkpoint());
    }
  }

  private void add(long nowMs, byte[] key, byte[] value, List<RawHeader> label) {
    if (open == null) {
      open = new BatchBuilder(expectedBytes);
    }
    open.append(nowMs, key, value, label);
    endOffset++;
  }

  private void flushIfFull() {
    if (open != null && open.sizeBytes() >= BATCH_BYTES) {
      flush();
    }
  }

  private void write(Note note, long checkpoint, long nowMs) {
    var builder = new BatchBuilder(note.sizeBytes() + Label.MAX_OVERHEAD_BYTES).hidden();
    builder.append(nowMs, Note.KEY, note.take(), Label.ofNote(checkpoint));
    endOffset++;
    emit(builder, checkpoint);
  }

  private void emit(BatchBuilder builder, long checkpoint) {
    var batch = builder.build(Origin.NONE, Compression.NONE);
    batch.assign(endOffset - batch.recordCount(), 0);
    heads.grew(batch, checkpoint);
    out.accept(batch);
  }
}
