package dev.suvanto.persistence.log;

import java.util.List;
import java.util.OptionalLong;

/** Chooses what retention deletes. A negative limit keeps everything. */
final class Retention {
  private Retention() {}

  /**
   * Where the log should start. Segments go oldest first, while all of one is too old or the log is
   * still at its limit of size without it.
   */
  static long startOffset(
      List<Segment> segments, long retentionMs, long retentionBytes, long limitOffset, long nowMs) {
    long sizeBytes = Segment.sizeOf(segments);
    long startOffset = 0;
    for (var segment : segments) {
      var extent = segment.extent();
      sizeBytes -= extent.sizeBytes();
      boolean tooOld = retentionMs >= 0 && nowMs - extent.lastAppendMs() >= retentionMs;
      boolean surplus = retentionBytes >= 0 && sizeBytes >= retentionBytes;
      if (extent.endOffset() > limitOffset || !(tooOld || surplus)) {
        break;
      }
      startOffset = extent.endOffset();
    }
    return startOffset;
  }

  static OptionalLong dueMs(Extent oldest, long retentionMs) {
    long dueMs = oldest.lastAppendMs() + retentionMs;
    return retentionMs < 0 || dueMs < oldest.lastAppendMs()
        ? OptionalLong.empty()
        : OptionalLong.of(dueMs);
  }

  /**
   * The time from which nothing is missed of the records before this offset. A record dated in the
   * future counts by when it was appended, or it would put the present out of reach.
   */
  static long historyStartMs(List<Segment> segments, long startOffset) {
    return segments.stream()
        .map(Segment::extent)
        .filter(extent -> extent.baseOffset() < startOffset)
        .mapToLong(extent -> Math.min(extent.maxTimestampMs(), extent.lastAppendMs()))
        .max()
        .orElse(Long.MIN_VALUE);
  }
}
