package dev.suvanto.persistence.log;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A log as it was at one moment, to be read in any order and as often as needed. Compaction and
 * retention go on, but the files that they drop stay until this is closed. For the log's thread,
 * and for a log that is not truncated meanwhile.
 */
public final class PinnedLog implements AutoCloseable {
  private final Pins pins;
  private final LogOutline outline;

  PinnedLog(Pins pins, LogOutline outline) {
    this.pins = pins;
    this.outline = outline;
  }

  /** Compaction only takes away, so segments of the same sizes and times hold the same batches. */
  static UUID idOf(List<Extent> snapshot) {
    var facts = ByteBuffer.allocate(snapshot.size() * 5 * Long.BYTES);
    for (var extent : snapshot) {
      facts.putLong(extent.baseOffset()).putLong(extent.endOffset()).putLong(extent.sizeBytes());
      facts.putLong(extent.firstAppendMs()).putLong(extent.lastAppendMs());
    }
    return UUID.nameUUIDFromBytes(facts.array());
  }

  public LogOutline outline() {
    return outline;
  }

  /**
   * Plans a read of the first batches that hold offsets in a range. It gives none only if there are
   * none.
   */
  public Trail.Pending read(long fromOffset, long toOffset, int maxBytes) {
    long limitOffset = Math.min(toOffset, outline.endOffset());
    var first = new Pins(segmentAt(fromOffset).toList());
    return () -> first.loadAndClose(fromOffset, limitOffset, maxBytes);
  }

  /** Whether a read from this offset needs cold storage. */
  public boolean isCold(long fromOffset) {
    return segmentAt(fromOffset).anyMatch(Segment::isCold);
  }

  private Stream<Segment> segmentAt(long offset) {
    return pins.list().stream()
        .filter(pin -> pin.extent().endOffset() > offset)
        .limit(1)
        .map(Segment.Pin::segment);
  }

  @Override
  public void close() {
    pins.close();
  }
}
