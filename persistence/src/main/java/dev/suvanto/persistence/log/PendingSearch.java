package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import java.io.IOException;
import java.util.OptionalLong;

/** A search by time that the log has planned and any thread may carry out, once. */
public final class PendingSearch implements AutoCloseable {
  private final Pins pins;
  private final long timestampMs;
  private final long fromOffset;
  private final long limitOffset;

  PendingSearch(Pins pins, long timestampMs, long fromOffset, long limitOffset) {
    this.pins = pins;
    this.timestampMs = timestampMs;
    this.fromOffset = fromOffset;
    this.limitOffset = limitOffset;
  }

  /**
   * The offset of the first record with at least the timestamp, if one lies before the limit.
   * Blocks on the disk, and lets go of the segments.
   */
  public OptionalLong load() throws IOException {
    try (pins) {
      for (var pin : pins.list()) {
        var found = search(pin);
        if (found.isPresent()) {
          return found.getAsLong() < limitOffset ? found : OptionalLong.empty();
        }
      }
      return OptionalLong.empty();
    }
  }

  private OptionalLong search(Segment.Pin pin) throws IOException {
    try (var cursor = pin.openAtTime(fromOffset, timestampMs)) {
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        if (!batch.isControl() && batch.maxTimestampMs() >= timestampMs) {
          for (var record = batch.records(); record.next(); ) {
            if (record.timestampMs() >= timestampMs && record.offset() >= fromOffset) {
              return OptionalLong.of(record.offset());
            }
          }
        }
      }
      return OptionalLong.empty();
    }
  }

  /** Whether it may need cold storage, which can be slow or out of reach. */
  public boolean isCold() {
    return pins.anyIsCold();
  }

  /** Gives up a search that will not be loaded. */
  @Override
  public void close() {
    pins.close();
  }
}
