package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The batches that overlap a range of offsets, in order and checked. For one thread at a time. */
public final class BatchScan implements Closeable {
  private final List<Segment.Pin> pins;
  private final long fromOffset;
  private final long toOffset;
  private int nextPin;
  private boolean ended;
  private @Nullable SegmentCursor cursor;

  /** The pins stay the caller's to release. */
  BatchScan(List<Segment.Pin> pins, long fromOffset, long toOffset) {
    this.pins = pins;
    this.fromOffset = fromOffset;
    this.toOffset = toOffset;
    ended = fromOffset >= toOffset;
  }

  /**
   * The next batch, or null at the end. It stays valid for good.
   *
   * @throws DamagedLogException if that batch is damaged
   */
  public @Nullable Batch next() throws IOException {
    while (!ended) {
      Batch batch = cursor == null ? null : cursor.next();
      if (batch == null) {
        openNextSegment();
      } else if (batch.nextOffset() > fromOffset) {
        ended = batch.nextOffset() >= toOffset;
        return batch.baseOffset() < toOffset ? batch : null;
      }
    }
    return null;
  }

  /** When the batch last returned was appended; in a snapshot, the youngest of its records. */
  public long appendMs() {
    return Objects.requireNonNull(cursor, "The scan is at no batch").appendMs();
  }

  private void openNextSegment() throws IOException {
    close();
    while (cursor == null && nextPin < pins.size()) {
      var pin = pins.get(nextPin++);
      if (pin.extent().endOffset() > fromOffset && pin.extent().baseOffset() < toOffset) {
        cursor = pin.openAt(fromOffset);
      }
    }
    ended = cursor == null;
  }

  @Override
  public void close() throws IOException {
    var open = cursor;
    cursor = null;
    ended = true;
    if (open != null) {
      open.close();
    }
  }
}
