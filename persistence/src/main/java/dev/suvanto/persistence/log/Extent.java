package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * What a segment holds at one moment. Bytes past {@code endPosition} are no part of the log.
 *
 * @param maxTimestampMs the latest timestamp of its records
 */
record Extent(
    SegmentName name,
    long baseOffset,
    long endOffset,
    long endPosition,
    long maxTimestampMs,
    long firstAppendMs,
    long lastAppendMs) {

  static Extent empty(SegmentName name, long baseOffset) {
    return new Extent(
        name,
        baseOffset,
        baseOffset,
        SegmentFile.FIRST_EXCERPT_POSITION,
        Long.MIN_VALUE,
        Long.MAX_VALUE,
        Long.MIN_VALUE);
  }

  static Extent read(ByteBuffer in) {
    var name = new SegmentName(SegmentName.Kind.of(in.get()), in.getLong());
    return new Extent(
        name, in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong());
  }

  void writeTo(DataOutput out) throws IOException {
    out.writeByte(name.kind().letter);
    out.writeLong(name.number());
    out.writeLong(baseOffset);
    out.writeLong(endOffset);
    out.writeLong(endPosition);
    out.writeLong(maxTimestampMs);
    out.writeLong(firstAppendMs);
    out.writeLong(lastAppendMs);
  }

  /** With one more batch, whose records were appended between these times. */
  Extent plus(Batch batch, long fromMs, long toMs) {
    return new Extent(
        name,
        isEmpty() ? batch.baseOffset() : baseOffset,
        batch.nextOffset(),
        endPosition + Envelope.framedBytes(batch),
        batch.isControl() ? maxTimestampMs : Math.max(maxTimestampMs, batch.maxTimestampMs()),
        Math.min(firstAppendMs, fromMs),
        Math.max(lastAppendMs, toMs));
  }

  /** Cut at a batch boundary. The times stay, as bounds. */
  Extent cutAt(long offset, long position) {
    return new Extent(
        name, baseOffset, offset, position, maxTimestampMs, firstAppendMs, lastAppendMs);
  }

  boolean isEmpty() {
    return sizeBytes() == 0;
  }

  long sizeBytes() {
    return endPosition - SegmentFile.FIRST_EXCERPT_POSITION;
  }

  SegmentInfo info(boolean sealed) {
    return new SegmentInfo(baseOffset, endOffset, sizeBytes(), firstAppendMs, lastAppendMs, sealed);
  }
}
