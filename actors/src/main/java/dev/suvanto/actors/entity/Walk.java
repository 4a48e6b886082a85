package dev.suvanto.actors.entity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.journal.EventHead;
import dev.suvanto.persistence.journal.Label;
import dev.suvanto.persistence.journal.StoredEvent;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * Follows one entity's events back through the log until it has a page of them. Each step reads the
 * one batch that holds the next event, or, where the events lie close, the stretch before it.
 */
final class Walk {
  private static final int PAGE_BYTES = 1 << 20;
  private static final int STRETCH_BYTES = 1 << 20;

  /** Events that lie closer than this are cheaper to read in a stretch than one by one. */
  private static final int CLOSE_BYTES = 32 << 10;

  private final Pages pages;
  private final String key;
  private final byte[] keyBytes;
  private final long highest;
  private final long from;
  private final long to;
  private final Deque<StoredEvent> page = new ArrayDeque<>();
  private long pageBytes;
  private long offset;
  private long lookBack;
  private int stretchBytes;

  Walk(Pages pages, Question.Recall recall, EventHead head) {
    this.pages = pages;
    key = recall.key();
    keyBytes = key.getBytes(UTF_8);
    highest = head.highest();
    from = Math.max(recall.from(), head.deletedTo() + 1);
    to = recall.to();
    offset =
        from > Math.min(to, highest)
            ? StoredEvent.NO_OFFSET
            : Math.min(recall.startOffset(), head.lastOffset());
  }

  CompletionStage<Answer> page() {
    return Loop.whilst(
            () -> offset != StoredEvent.NO_OFFSET && pageBytes < PAGE_BYTES,
            () ->
                pages
                    .read(Math.max(0, offset - lookBack), lookBack == 0 ? 1 : stretchBytes)
                    .thenAccept(this::take))
        .thenApply(done -> new Answer.Page(highest, List.copyOf(page), offset));
  }

  private void take(FetchResult.Fetched fetched) {
    if (fetched.next().offset() <= offset) {
      lookBack = 0;
      return;
    }
    var found = new ArrayDeque<StoredEvent>();
    long records = 0;
    long bytes = 0;
    for (var batch : fetched.batches()) {
      if (!batch.isControl() && batch.baseOffset() <= offset) {
        collect(batch, found);
        records += batch.recordCount();
        bytes += batch.sizeBytes();
      }
    }
    if (found.isEmpty() || found.getFirst().offset() != offset) {
      // It has been purged, and so have all before it.
      offset = StoredEvent.NO_OFFSET;
      return;
    }
    for (var event : found) {
      if (offset != StoredEvent.NO_OFFSET && pageBytes < PAGE_BYTES) {
        pass(event);
      }
    }
    plan(found.getLast(), bytes / records);
  }

  /** Guesses that the events still wanted lie as far apart as the last two did. */
  private void plan(StoredEvent last, long recordBytes) {
    long gapBytes = Math.max(1, last.offset() - offset) * recordBytes;
    long wanted = Math.min(last.sequenceNr() - from - 1, STRETCH_BYTES / gapBytes);
    lookBack = gapBytes > CLOSE_BYTES ? 0 : Math.max(0, wanted) * gapBytes / recordBytes;
    stretchBytes = (int) (lookBack * recordBytes * 9 / 8) + 2 * CLOSE_BYTES;
  }

  /** Newest first. */
  private void collect(Batch batch, Deque<StoredEvent> found) {
    for (var record = batch.records(); record.next() && record.offset() <= offset; ) {
      int start = record.keyStart();
      int end = start + record.keyLength();
      if (Arrays.equals(record.array(), start, end, keyBytes, 0, keyBytes.length)) {
        found.addFirst(Label.of(record).event(key, record));
      }
    }
  }

  private void pass(StoredEvent event) {
    if (event.sequenceNr() >= from && event.sequenceNr() <= to) {
      page.addFirst(event);
      pageBytes += event.event().maxBytes() + keyBytes.length;
    }
    offset = event.sequenceNr() > from ? event.previousOffset() : StoredEvent.NO_OFFSET;
  }
}
