package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The segments that one piece of work holds, in offset order. It lets go of them once. */
final class Pins implements AutoCloseable {
  private final List<Segment.Pin> pins;
  private final AtomicBoolean released = new AtomicBoolean();

  Pins(List<Segment> segments) {
    pins = new ArrayList<>(segments.size());
    for (var segment : segments) {
      pins.add(segment.pin());
    }
  }

  List<Segment.Pin> list() {
    if (released.get()) {
      throw new IllegalStateException("These segments have been released");
    }
    return pins;
  }

  boolean anyIsCold() {
    for (var pin : pins) {
      if (pin.segment().isCold()) {
        return true;
      }
    }
    return false;
  }

  BatchScan scan(long fromOffset, long toOffset) {
    return new BatchScan(list(), fromOffset, toOffset);
  }

  /** Reads from a lone segment, or from none. The first batch comes whatever its size. */
  Trail.Stretch loadAndClose(long fromOffset, long toOffset, int maxBytes) throws IOException {
    var batches = new ArrayList<Stamped>();
    try (this;
        var scan = scan(fromOffset, toOffset)) {
      long roomBytes = maxBytes;
      for (Batch batch = scan.next(); batch != null; batch = scan.next()) {
        batches.add(new Stamped(batch, scan.appendMs()));
        roomBytes -= batch.sizeBytes();
        if (roomBytes < batch.sizeBytes()) {
          break;
        }
      }
    }
    return new Trail.Stretch(batches, pins.isEmpty() ? 0 : pins.get(0).extent().firstAppendMs());
  }

  @Override
  public void close() {
    if (!released.getAndSet(true)) {
      pins.forEach(Segment.Pin::release);
    }
  }
}
