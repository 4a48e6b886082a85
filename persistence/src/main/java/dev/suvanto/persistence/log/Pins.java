package dev.suvanto.persistence.log;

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

  @Override
  public void close() {
    if (!released.getAndSet(true)) {
      pins.forEach(Segment.Pin::release);
    }
  }
}
